import csv
import json
import os
import pty
import re
import select
import signal
import socket
import subprocess
import sys
import termios
import time
from functools import partial

import psutil
import pytest

import lvqdash
from lvqdash.cli import main
from lvqdash.scenario.links import Link, write_link
from tests.support import ROOT, scenario
from tests.web.asking import ask, dropped


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "scenario.json"
    path.write_text(json.dumps(scenario()))
    return path


def test_a_file_standard_input_a_link_and_a_saved_result_agree(file, tmp_path, capsys):
    expected = lvqdash.run(scenario()).to_dict()
    piped = subprocess.check_output([sys.executable, "-m", "lvqdash", "run", "-"], input=file.read_bytes())
    assert json.loads(piped) == expected
    assert main(["run", str(file), "-o", str(tmp_path / "result.json")]) == 0
    for source in (file, tmp_path / "result.json", "http://localhost/#" + write_link(Link(scenario()))):
        assert main(["run", str(source)]) == 0
        assert json.loads(capsys.readouterr().out) == expected


def test_csv_holds_the_numbers_and_their_origin(file, tmp_path):
    main(["run", str(file), "-o", str(tmp_path / "out.CSV")])
    rows = list(csv.DictReader((tmp_path / "out.CSV").read_text().splitlines()))
    again = lvqdash.run(json.loads(rows[0]["scenario"]))
    assert [float(row["R_2_1"]) for row in rows] == again.R[:, 1, 0].tolist()
    assert [float(row["alpha"]) for row in rows] == [1, 10, 40]
    assert rows[0]["lvqdash_version"] == lvqdash.__version__


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.json"], "cannot read missing.json"),
        (["{file}", "-o", "out.xlsx"], "must end in .json, .csv, .html"),
        (["{file}", "-o", "nowhere/out.csv"], "there is no folder nowhere"),
        (["{file}", "-o", "{file}"], "would overwrite the scenario"),
        ([str(ROOT / "examples/content/my-lesson.toml")], "this is a lesson or a preset, for `lvqdash export`"),
        (["http://localhost/"], "holds no scenario"),
        (["http://localhost/#v=1&eta=1"], "cut short"),
        (["http://localhost/#v=1&eta=1&end"], "clusters: is required"),
    ],
)
def test_a_refusal_exits_with_2(file, capsys, arguments, message):
    assert main(["run", *(word.format(file=file) for word in arguments)]) == 2
    assert message in capsys.readouterr().err
    assert json.loads(file.read_text()) == scenario()


def test_a_port_in_use_is_explained(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--port", str(taken.getsockname()[1])]) == 2
    assert "Choose another --port" in capsys.readouterr().err


@pytest.mark.slow
def test_long_work_shows_a_progress_bar_on_a_terminal(file, tmp_path):
    file.write_text(json.dumps(scenario(task="simulation", N=100_000, runs=5)))
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "lvqdash", "run", file, "-o", tmp_path / "out.json"]
    subprocess.run(command, stderr=terminal, check=True)
    os.write(terminal, b"end")
    assert re.search(rb"\d+%\|.* left", os.read(screen, 10_000))


@pytest.mark.parametrize(
    ("path", "edit", "pin"), [("/", ("rule.delta", 2), "δ = 5"), ("/equilibrium", ("lambda", 0.2), "λ = 0")]
)
def test_a_report_draws_the_pins_of_its_link_and_opens_as_that_page(tmp_path, path, edit, pin):
    link = ask(("pin.add", ""), edit, path=path)["link"]
    assert main(["run", f"http://localhost{path}#{link}", "-o", str(tmp_path / "out.html")]) == 0
    report = (tmp_path / "out.html").read_bytes()
    names = [json.loads(name) for name in re.findall(rb'"name":("[^"]*")', report.partition(b"<main>")[2])]
    assert pin in names
    assert dropped(report[:1_000_001]) == {"path": path, "link": link, "notes": []}


@pytest.mark.parametrize("name", ["x" * 300 + ".csv", "x" * 300 + "/out.csv", "folder.csv", "loop.csv"])
def test_an_output_that_cannot_be_written_is_refused_before_the_work(file, tmp_path, capsys, monkeypatch, name):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "loop.csv").symlink_to(tmp_path / "loop.csv")
    monkeypatch.delattr("lvqdash.cli.compute")
    assert main(["run", str(file), "-o", str(tmp_path / name)]) == 2
    assert "cannot write" in capsys.readouterr().err


def test_a_refused_scenario_leaves_no_output_and_spares_an_old_one(tmp_path):
    (tmp_path / "old.csv").write_text("kept")
    for name in ("new.csv", "old.csv"):
        assert main(["run", "missing.json", "-o", str(tmp_path / name)]) == 2
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("old.csv", "kept")]


@pytest.mark.parametrize(("module", "jobs"), [("numpy", 1), ("scipy.integrate", 1), ("concurrent.futures.process", 2)])
def test_ctrl_c_ends_the_command_quietly_even_while_it_loads(file, module, jobs):
    file.write_text(json.dumps(scenario(task="simulation", N=10**6, runs=20)))
    command = [sys.executable, "-X", "importtime", "-m", "lvqdash", "run", file, "--jobs", str(jobs)]
    # Tests that a shell starts in the background ignore Ctrl-C, and would hand that down.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=heed)
    next(line for line in process.stderr if line.split()[-1] == module)
    while jobs > 1 and len(psutil.Process(process.pid).children()) < jobs:
        if select.select([process.stderr], [], [], 0.2)[0]:
            process.stderr.buffer.read1()
    time.sleep(0.5 * (jobs > 1))
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.stderr.read()
    assert process.wait() == 130


@pytest.mark.parametrize("ending", ["json", "csv", "html"])
def test_a_file_without_labels_gives_the_distortion(ending, tmp_path):
    fields = {"task": "data", "rule": "vq", "K": 3, "eta": 0.3, "epochs": 2, "runs": 2}
    file, table, out = tmp_path / "scenario.json", tmp_path / "rows.csv", tmp_path / f"out.{ending}"
    file.write_text(json.dumps(fields))
    table.write_text("<i>a,b\n" + "".join(f"{n * n % 37 / 7},{n * 11 % 41 / 9}\n" for n in range(40)))
    assert main(["run", str(file), "--data", str(table), "-o", str(out)]) == 0
    expected, text = lvqdash.run(fields, data=table).distortion.tolist(), out.read_text()
    if ending == "json":
        assert json.loads(text)["distortion"] == expected
    elif ending == "csv":
        rows = list(csv.DictReader(text.splitlines()))
        assert ([float(row["distortion"]) for row in rows], rows[0]["label_column"]) == (expected, "")
    else:
        assert ('id="prototypes"' in text, 'id="confusion"' in text, "<i>a" in text) == (True, False, False)
