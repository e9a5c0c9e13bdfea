"""New params leave no old score or prediction, in any row that they change."""

import shutil
from pathlib import Path

import pytest
import yaml
from conftest import ROOT

from semline.training.configure import configure

PARAMS = {
    "data": "synthetic",
    "experiment": "quickstart",
    "variants": {"first": {}, "second": {"seed": 1}, "fixed": {"split.validation": 0.3}},
}
RESULTS = ("{}/metrics.json", "{}/predictions.jsonl", "{}/curves.csv", "{}/details.json", "{}.json")


def configure_with(variant, **keys):
    Path("params.yaml").write_text(yaml.safe_dump(PARAMS | keys))
    configure(Path("params.yaml"), variant)


def rows_with_results():
    rows = PARAMS["variants"]
    return {row for row in rows for file in RESULTS if Path("results", file.format(row)).exists()}


@pytest.fixture(autouse=True)
def scored_rows(isolated):
    shutil.copytree(ROOT / "conf", "conf")
    for row in PARAMS["variants"]:
        configure_with(row)
        for file in RESULTS:
            Path("results", file.format(row)).write_text("{}")


def test_a_top_level_key_discards_the_results_of_each_row_that_it_changes(cli):
    configure_with("first", split={"validation": 0.2})
    assert rows_with_results() == {"fixed"}
    assert "no scores for its present settings" in cli("compare", "second", "fixed")[2]


def test_hardware_and_a_config_in_another_format_discard_nothing():
    file = Path("results/second/config.yaml")
    file.write_text(yaml.safe_dump(yaml.safe_load(file.read_text()) | {"optim": "as it once was"}))
    configure_with("first", hardware={"workers": 2})
    assert rows_with_results() == set(PARAMS["variants"])
