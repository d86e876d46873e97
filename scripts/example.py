"""Tunes the Wine data that ships with scikit-learn (Aeberhard and Forina, UCI), and shows the graph."""

from pathlib import Path

from sklearn.datasets import load_wine

from tetrad_oct import Knowledge, tune_with_tetrad

wine = load_wine(as_frame=True).frame.rename(columns={"target": "cultivar"})
# The grape is chosen before the wine is made, so no measurement can cause it.
knowledge = Knowledge(tiers=[["cultivar"], list(wine.columns.drop("cultivar"))])
folder = Path("example-run")

result = tune_with_tetrad(wine, knowledge=knowledge, bootstrap=20, run_dir=folder)
result.plot(folder / "graph.png")
print(result)
print(f"\nThe picture is {folder / 'graph.png'} and the report is {folder / 'report.html'}.")
