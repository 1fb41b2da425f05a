import pandas as pd
import pytest

from argus_lithos import open_run, open_seeds

GO = "--board 5 --population 8 --max-moves 30 --init random --generations 4 -q"


def test_a_run_is_what_its_files_say(lithos):
    lithos(f"evolve --dir run --seed 3 {GO}")
    run = open_run("run")
    assert (run.task, run.seed, run.generations, len(run.population)) == ("go", 3, 4, 8)
    assert (run.parameters["population"], run.parameters["max_moves"]) == (8, 30)
    assert pd.DataFrame(run.log).equals(pd.read_csv("run/log.tsv", sep="\t"))
    champions = pd.DataFrame(run.champions).set_index("Generation")["Genome"]
    assert champions[2] == lithos("export --dir run --generation 2").splitlines()[-1]
    with pytest.raises(ValueError, match="no source code"):
        run.source()


def test_a_folder_of_seeds(lithos):
    lithos(f"evolve --dir all --seeds 1..3 {GO}")
    sizes = pd.DataFrame(open_seeds("all").log).groupby("Seed").size()
    assert sizes.to_dict() == {1: 4, 2: 4, 3: 4}
    with pytest.raises(ValueError, match="open_seeds"):
        open_run("all")


def test_runs_of_the_first_format(root):
    fixtures = root / "tests/lithos/fixtures/format-1"
    assert open_run(fixtures / "nim").task == "nim"
    assert open_run(fixtures / "argus").source().startswith("procedure main")
    assert "Holdout" in open_run(fixtures / "table").log[0]


def test_a_missing_or_damaged_run(tmp_path):
    with pytest.raises(FileNotFoundError):
        open_run("nowhere")
    (tmp_path / "data").write_text("junk")
    with pytest.raises(ValueError, match="damaged"):
        open_run(".")
