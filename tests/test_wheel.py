import hashlib
import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from jgo.maven import MavenContext

ROOT = Path(__file__).parents[1]


def test_a_wheel_built_from_the_source_archive_works_outside_the_checkout(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "-o", tmp_path, ROOT], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
        jar = wheel.read("tetrad_oct/search/tetrad/lib/tetrad.jar")
    assert hashlib.sha256(jar).hexdigest() == "9bb2668ccc0dc77b1b84a7ec601927d1ea78da302f22fc9479bdff68fc519172"

    code = """if True:
        import tetrad_oct
        data, _ = tetrad_oct.simulate.linear_gaussian(variables=4, edges=3, rows=200)
        tetrad_oct.tune_with_tetrad(data, [{"algorithm": "fges"}], cv=2, n_jobs=1, run_dir="run")
        print(tetrad_oct.__file__)
    """
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "PATH": ""}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True)
    assert printed.startswith(str(tmp_path))
    assert "<svg" in (tmp_path / "run" / "report.html").read_text(encoding="utf-8")


@pytest.fixture
def refusing_proxy():
    class Refuse(BaseHTTPRequestHandler):
        def do_CONNECT(self):
            self.send_error(403)

    with HTTPServer(("127.0.0.1", 0), Refuse) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_proxy_that_refuses_the_jars_gives_a_short_message_whose_remedy_works(tmp_path, refusing_proxy):
    shutil.copytree(ROOT / "java", tmp_path / "java")
    (tmp_path / "tetrad_oct" / "search" / "tetrad").mkdir(parents=True)
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    environment |= {"HTTPS_PROXY": refusing_proxy, "M2_REPO": str(tmp_path / "maven")}

    def build():
        command = [sys.executable, tmp_path / "java" / "build.py"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    refused = build()
    assert refused.returncode == 1 and "ProxyError" in refused.stderr and len(refused.stderr.splitlines()) == 7
    places = [Path(place) for place in re.findall(r"save it as (.*)", refused.stderr)]
    for place in places:
        place.write_text("<html>Blocked</html>")
    assert build().stderr.count("is not the published file") == 2
    for place in places:
        shutil.copyfile(MavenContext().repo_cache / place.relative_to(tmp_path / "maven"), place)
    assert build().returncode == 0
    assert sorted(jar.name for jar in (tmp_path / "tetrad_oct").rglob("*.jar")) == ["bridge.jar", "tetrad.jar"]
