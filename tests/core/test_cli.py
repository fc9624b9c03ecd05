import json

import pytest

from processes import run_python


def test_help_loads_no_engine():
    output = run_python("""
        import sys
        from gridarena._cli import main
        main(["--help"])
        print("loaded:", *{"jpype", "numba", "torch", "gymnasium"} & set(sys.modules))
    """)
    assert "train" in output
    assert output.endswith("loaded:\n")


def test_a_command_names_the_extra_that_it_needs():
    output = run_python("""
        import sys
        class WithoutTorch:
            def find_spec(name, *others):
                if name == "torch":
                    raise ModuleNotFoundError(name=name)
        sys.meta_path.insert(0, WithoutTorch)
        sys.stderr = sys.stdout
        from gridarena._cli import main
        print(main(["list", "recipes"]), main(["train"]))
    """)
    assert 'pip install ".[train]"' in output
    assert output.endswith("0 1\n")


def test_an_unknown_command_suggests_the_nearest(cli):
    status, _, errors = cli("trian")
    assert status == 2
    assert "Did you mean 'train'" in errors


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("train --steps 1e6", "--steps: '1e6' is not a whole number in digits, such as 200."),
        ("train --seat x", "--seat: 'x' is not a whole number in digits, such as 200, or random."),
        ("train --reward-weight 1 x", "--reward-weight: 'x' is not a number, such as 0.5."),
        ("check crates --steps x", "--steps: 'x' is not a whole number"),
    ],
)
def test_a_value_of_the_wrong_kind_is_explained_without_pythons_types(words, expected, cli, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli(*words.split())
    errors = " ".join(capsys.readouterr().err.replace("│", "").split())
    assert expected in errors
    assert "class" not in errors


def test_list_prints_tables_or_json(cli):
    assert all(name in cli("list")[1] for name in ("basesWorkers8x8", "POLightRush", "quickstart"))
    assert {"bot": "passiveAI", "plays": "does nothing"} in json.loads(cli("list", "--json")[1])[
        "bots"
    ]
