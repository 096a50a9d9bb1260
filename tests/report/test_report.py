import csv
import io
import json
import re
from xml.etree import ElementTree

from helpers import prosodic, spoken, write_files

from prosodic.formats.transcripts.ctm import format_ctm
from prosodic.recipe.report.charts import line_chart
from prosodic.recipe.report.grid import Grid
from prosodic.recipe.report.page import Section, render_page
from prosodic.recipe.report.tables import all_tables

HOSTILE = ["<script>", "=1+1", r"\input", "a|b", "$x^$"]
GRID = Grid("t", "Title", ["word", "value"], [[word, "-1.5"] for word in HOSTILE])


def test_words_stay_text_in_every_table():
    assert "<script>" not in render_page("<script>", "", [Section("s", [GRID])])
    assert list(csv.reader(io.StringIO(GRID.csv())))[2] == ["'=1+1", "-1.5"]
    assert r"\input" not in GRID.latex() and r"\textbackslash{}input" in GRID.latex()
    assert r"| \<script\> |" in GRID.markdown() and r"a\|b" in GRID.markdown()


def test_words_stay_text_in_plots_and_feature_tables(tmp_path):
    ctm = write_files(tmp_path, {"a.ctm": format_ctm(spoken("say <script> =1+1 \\input $x^$ now"))}) / "a.ctm"
    prosodic("plot", ctm, "-o", tmp_path / "a.svg")
    assert not [node for node in ElementTree.parse(tmp_path / "a.svg").iter() if "script" in node.tag]
    assert [row["word"] for row in csv.DictReader(io.StringIO(prosodic("features", ctm).stdout))][2] == "'=1+1"


def test_the_report_is_one_offline_file(mini):
    page = (mini / "exp/sentence/report/report.html").read_text()
    assert all(address.startswith(("data:", "#")) for address in re.findall(r'(?:src|href)="([^"]*)', page))
    for part in (
        "Table 1",
        "Feature usage",
        "Precision and recall",
        "Weight of prosody",
        "Boosting rounds",
        "in context",
    ):
        assert part in page


def test_results_are_published_between_the_markers(mini, tmp_path):
    readme = write_files(tmp_path, {"r": "top\n<!-- results -->\nold\n<!-- end of results -->\nend\n"}) / "r"
    prosodic("publish-results", mini, readme)
    assert re.fullmatch(r"top\n<!-- results -->\n### .*Table 1.*-->\nend\n", readme.read_text(), re.DOTALL)


def test_publishing_keeps_the_tasks_that_were_not_run(mini, tmp_path):
    old = "<!-- results -->\n### `--task sentence`\n\nstale\n\n### `--task topic`\n\nkept\n<!-- end of results -->\n"
    rows = (mini / "exp/sentence/results.json").read_text()
    readme = write_files(tmp_path, {"r": old, "exp/sentence/results.json": rows}) / "r"
    prosodic("publish-results", tmp_path, readme)
    assert "stale" not in readme.read_text() and "Table 1" in readme.read_text()
    assert readme.read_text().endswith("\n\n### `--task topic`\n\nkept\n<!-- end of results -->\n")


def test_a_papers_figures_stand_only_beside_its_own_corpus(mini):
    rows = json.loads((mini / "exp/sentence/results.json").read_text())

    def with_figures(corpus):
        tables = all_tables("sentence", [row | {"corpus": corpus} for row in rows])
        return [table.name for table in tables if "paper" in table.text()]

    assert list(map(with_figures, ("icsi", "swbd", "kaldi", "icsi-on-swbd"))) == [
        ["table1", "table2"],
        ["sentence"],
        [],
        [],
    ]


def test_a_logarithmic_axis_has_plain_numbers():
    chart = line_chart({"lm": [[1, 9], [3000, 5]]}, "round", "error", log_x=True)
    assert b"mathdefault" not in chart and b"<!-- 1000 -->" in chart
