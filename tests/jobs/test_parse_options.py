import subprocess

import pytest

STEP = """
set -euo pipefail
nj=4 train_tagger=false cmd=run.pl extra_opts= help_message="usage: step"
. "$PARSER"
printf '%s|' "$nj" "$train_tagger" "$cmd" "$extra_opts" "$@"
"""


@pytest.fixture
def step(checkout, tmp_path, monkeypatch):
    monkeypatch.setenv("PARSER", str(checkout / "utils" / "parse_options.sh"))
    (tmp_path / "my conf").write_text("nj=9\ntrain_tagger=true\n")
    return lambda *words: subprocess.run(
        ["bash", "-c", STEP, "step", *words], capture_output=True, text=True, cwd=tmp_path
    )


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        ([], "4|false|run.pl||"),
        (["--train-tagger", "true", "a b", "--nj", "2"], "4|true|run.pl||a b|--nj|2|"),
        (["--cmd", 'q.pl --mem "$(x)" é', "--nj", "-1"], '-1|false|q.pl --mem "$(x)" é||'),
        (["--nj", "2", "--config", "my conf"], "2|true|run.pl||"),
        (["a", "--config", "missing"], "4|false|run.pl||a|--config|missing|"),
        (["--extra-opts", "--fast", "--", "--nj"], "4|false|run.pl|--fast|--nj|"),
        (["--help"], "usage: step\n"),
    ],
)
def test_accepted(step, arguments, printed):
    result = step(*arguments)
    assert (result.returncode, result.stdout, result.stderr) == (0, printed, "")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--jobs", "2"], "unknown option --jobs"),
        (["--a.b", "2"], "unknown option --a.b"),
        (["--nj=2"], "write '--nj 2'"),
        (["--nj"], "--nj needs a value"),
        (["--nj", "--cmd", "x"], "--nj needs a value"),
        (["--train-tagger", "yes"], "true or false"),
        (["--cmd", ""], "--cmd is empty"),
        (["--config", "missing"], "cannot read"),
    ],
)
def test_refused(step, arguments, message):
    result = step(*arguments)
    assert (result.returncode, result.stdout) == (1, "")
    assert message in result.stderr
