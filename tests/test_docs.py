"""Runs the examples of each page in turn, in an empty folder."""

import doctest
import pkgutil
import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import tetrad_oct
from tetrad_oct.cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted((ROOT / "tetrad_oct").rglob("*.py"))
    if ">>> " in path.read_text(encoding="utf-8")
]
PUBLIC = {
    f"{module.__name__}.{name}": member
    for module in (tetrad_oct, tetrad_oct.simulate, tetrad_oct.metrics)
    for name in module.__all__
    if callable(member := getattr(module, name))
}


def examples(page):
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in examples(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
            continue
        for line in re.findall(r"^tetrad-oct (.*)", code, re.MULTILINE):
            result = CliRunner().invoke(main, shlex.split(line, comments=True), catch_exceptions=False)
            assert result.exit_code == 0, result.output


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_docstrings_examples_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testmod(pkgutil.resolve_name(module), optionflags=doctest.NORMALIZE_WHITESPACE)
    assert tried
    assert not failed


@pytest.mark.parametrize("name", [name for name in PUBLIC if not name.endswith(("Error", "Warning"))])
def test_every_public_name_has_an_example(name):
    assert ">>>" in PUBLIC[name].__doc__


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], name


def test_the_reference_names_every_flag():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    settings = (ROOT / "docs" / "configurations.md").read_text(encoding="utf-8")
    for command in main.commands.values():
        for option in (option for option in command.params if option.opts[0].startswith("-")):
            assert any(flag in reference for flag in option.opts) or f"`{option.name}`" in settings, option.opts
