import io
import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

from logicqa.logic.pipeline import locate_pipeline

COMMAND = [sys.executable, "-m", "logicqa.cli"]
TEXT = "If it rains, the café closes.\nIt rains.\nTherefore the café closes.\n"
CLAIM = "The café closes."
CALLS = [["infer-graph"], ["check", "--claim", CLAIM], ["analyze"], ["ask", "--question", "Does it rain?"], ["rules"]]


def lines(*rows):
    return "".join(f"{row if isinstance(row, str) else json.dumps(row, ensure_ascii=False)}\n" for row in rows)


def parsed(output):
    return [json.loads(line) for line in output.splitlines()]


def run_guarded(guard, *arguments, **options):
    """Runs the command in a new process, after the Python statements in `guard`."""
    program = f"import sys\n{guard}\nfrom logicqa.cli import main\nmain()"
    return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True, **options)


@pytest.fixture
def text(write):
    return write("text.txt", TEXT)


@pytest.fixture
def long_batch(write):
    return write("long.jsonl", lines(*({"text": TEXT},) * 20_000))


def test_check_prints_a_verdict_and_exits_with_0_whatever_it_is(logicqa, text):
    for claim, verdict in [(CLAIM, "entailed"), ("It does not rain.", "contradicted"), ("It snows.", "unknown")]:
        done = logicqa("check", text, "--claim", claim)
        assert (done.returncode, done.stdout.partition(":")[0], done.stderr) == (0, verdict, "")


@pytest.mark.parametrize("call", CALLS)
def test_a_file_saved_on_windows_gives_the_same_result(logicqa, write, text, call):
    windows = write("windows.txt", TEXT.replace("\n", "\r\n").encode("cp1252"))
    assert logicqa(*call, windows, "--format", "json").stdout == logicqa(*call, text, "--format", "json").stdout != ""


@pytest.mark.parametrize(
    ("call", "name", "start"),
    [
        (CALLS[0], "out.json", "{"),
        (CALLS[0], "out.HTML", "<!DOCTYPE html>"),
        (CALLS[0], "out.mmd", "flowchart"),
        (CALLS[1], "out.dot", "digraph"),
        (CALLS[1], "out", "entailed"),
        (CALLS[2], "out.argdown", "# Argument map"),
        ([*CALLS[2], "--format", "xaif"], "out.json", '{\n  "AIF"'),
    ],
)
def test_the_ending_picks_the_format_unless_one_is_named(logicqa, text, tmp_path, call, name, start):
    done = logicqa(*call, text, "--output", tmp_path / name)
    assert (done.returncode, done.stdout) == (0, "")
    assert (tmp_path / name).read_text().startswith(start)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("infer-graph missing.txt", "missing.txt does not exist"),
        ("infer-graph missing.jsonl", "missing.jsonl does not exist"),
        ("analyze .", "is a directory"),
        ("analyze empty.jsonl", "is empty"),
        ("analyze rows.json", ".jsonl"),
        ("analyze rows.json --batch", "JSON array"),
        ("analyze rows.csv", ".jsonl"),
        ("analyze rows.txt", "--batch"),
        ("analyze 'It rains, so the pitch is wet.'", "name of a file"),
        ("analyze german.txt", "English"),
        ("infer-graph german.txt --graph dagn", "English"),
        ("check text.txt", "--claim"),
        ("ask text.txt", "--question"),
        ("ask rows.jsonl --interactive", "single document"),
        ("ask - --question Why? --interactive", "single document"),
        ("analyze rows.jsonl --timeout 0", "--timeout"),
        ("analyze text.txt --timeout nan", "--timeout"),
        ("infer-graph text.txt --output text.txt", "it is the input"),
        ("infer-graph text.txt --rules my.rules --output my.rules", "it is the input"),
        ("infer-graph text.txt --output no/out.json", "does not exist"),
        ("infer-graph text.txt --output out.png", ".svg"),
        ("infer-graph text.txt --format dimacs", "graphml"),
        ("infer-graph text.txt --rules clasical", "classical"),
        ("infer-graph text.txt --graph dagn --depth 2", "--depth"),
        ("infer-graph text.txt --option yes", "--checkpoint"),
        ("infer-graph rows.jsonl --output out.html", "a batch"),
        ("infer-graph rows.jsonl --parser nothing", "'nothing'"),
        ("infer-graph text.txt --scheduler 127.0.0.1:8786", "needs a batch"),
        ("infer-graph rows.jsonl --scheduler 127.0.0.1:8786 --workers 2", "exclude each other"),
        ("infer-graph rows.jsonl --scheduler nonsense://address", "cannot connect"),
    ],
)
def test_a_wrong_call_gets_one_line_and_status_2(logicqa, write, text, monkeypatch, call, cause):
    write("empty.jsonl", "\n\n")
    write("rows.json", json.dumps([{"text": TEXT}]))
    write("rows.jsonl", lines({"text": TEXT}))
    write("rows.csv", "id;text\n1;It rains.\n")
    write("rows.txt", lines({"text": TEXT}))
    write("my.rules", "version 1\n")
    write("german.txt", "Wenn es regnet, ist die Straße nass. Heute regnet es nicht, aber sie ist trotzdem nass.")
    monkeypatch.chdir(text.parent)
    before = {path: path.read_bytes() for path in text.parent.iterdir()}
    done = logicqa(*shlex.split(call))
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert cause in done.stderr
    assert {path: path.read_bytes() for path in text.parent.iterdir()} == before


@pytest.mark.parametrize("call", CALLS[:3])
def test_the_users_text_cannot_steer_the_terminal(logicqa, write, call):
    output = logicqa(
        *call, write("text.txt", "The [red] lamp \x1b]0;title\x07 is on. Therefore the café closes.")
    ).stdout
    assert "\x1b" not in output
    assert "café closes" in output


def test_given_facts_come_from_the_row_or_else_from_the_option(logicqa, write):
    row = {"text": "If it rains, the café closes.", "claim": CLAIM}
    path = write(
        "rows.jsonl", lines(row, row | {"given": "It snows."}, row | {"given": ["It rains."]}, row | {"given": 5})
    )
    rows = parsed(logicqa("check", path, "--given", "It rains.", "--format", "json").stdout)
    assert [row.get("verdict") for row in rows] == ["entailed", "unknown", "entailed", None]
    assert "given must be" in rows[-1]["error"]


@pytest.mark.parametrize(
    ("replies", "expected"), [("maybe\nYes.\n", "yes"), ("n\n", "no"), ("\n", "depends"), ("", "depends")]
)
def test_interactive_asks_on_standard_error(logicqa, write, monkeypatch, replies, expected):
    monkeypatch.setattr(sys, "stdin", io.StringIO(replies))
    path = write("policy.txt", "You can get a refund if you have a receipt.")
    done = logicqa("ask", path, "--question", "Can I get a refund?", "--interactive", "--format", "json")
    assert json.loads(done.stdout)["answer"] == expected
    assert done.stderr.startswith("Do you have a receipt?")


def test_a_timeout_gives_unknown_and_names_the_limit(logicqa, text):
    result = json.loads(logicqa("check", text, "--claim", CLAIM, "--timeout", "1e-9", "--format", "json").stdout)
    assert (result["verdict"], result["reason"]) == ("unknown", "limit")


def test_a_batch_goes_on_past_the_rows_that_fail(logicqa, write):
    rows = [
        {"id": "a", "text": TEXT, "claim": CLAIM},
        "not json",
        "",
        {"id": "no claim", "text": TEXT},
        {"id": "blank", "text": " ", "claim": CLAIM},
        [1, 2],
        {"id": 0, "text": 5, "claim": CLAIM},
        "[" * 100_000,
        {"ID": "last", " Text": TEXT, "CLAIM": "It snows."},
    ]
    done = logicqa("check", write("rows.jsonl", lines(*rows)), "--format", "json")
    assert [(row["id"], row.get("verdict") or row["error"].partition(":")[0]) for row in parsed(done.stdout)] == [
        ("a", "entailed"),
        (2, "line 2"),
        ("no claim", "line 4"),
        ("blank", "line 5"),
        (6, "line 6"),
        (0, "line 7"),
        (8, "line 8"),
        ("last", "unknown"),
    ]
    assert done.returncode == 1
    assert "6 of 8 rows failed" in done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("call", CALLS)
def test_a_row_gives_the_result_of_its_text_alone(logicqa, write, text, call, encoding):
    source = lines({"id": 1, "text": TEXT}, "", {"id": 2, "text": TEXT}).replace("\n", "\r\n").rstrip()
    alone = json.loads(logicqa(*call, text, "--format", "json").stdout)
    rows = parsed(logicqa(*call, write("rows.JSONL", source.encode(encoding)), "--format", "json").stdout)
    assert rows == [{"id": 1} | alone, {"id": 2} | alone]


def test_workers_keep_the_order_and_the_results(logicqa, write):
    rows = ({"id": number, "text": f"Room {number} is open." * (number != 70)} for number in range(200))
    call = ["infer-graph", write("rows.jsonl", lines(*rows)), "--format", "json"]
    assert logicqa(*call, "--workers", 2).stdout == (alone := logicqa(*call).stdout)
    assert [row["id"] for row in parsed(alone)] == list(range(200))


def test_a_report_from_standard_input_needs_no_network_no_torch_and_under_2_gb():
    guard = """
import os, resource
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["RAYON_NUM_THREADS"] = "1"  # each thread reserves addresses
resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") or (event == "import" and arguments[0] == "torch._C"):
        raise SystemExit(event)
sys.addaudithook(refuse)"""
    locate_pipeline()
    done = run_guarded(guard, "check", "-", "--claim", CLAIM, "--format", "html", input=TEXT)
    assert (done.returncode, done.stderr) == (0, "")
    assert 'data-verdict="entailed"' in done.stdout


def test_output_is_the_same_under_any_hash_seed(root, write):
    texts = [path.read_text(encoding="utf-8") for path in sorted(root.glob("examples/*.txt"))]
    rows = write("rows.jsonl", lines(*({"text": text, "claim": "Priya may work remotely."} for text in texts)))
    calls = [[name, str(rows), "--format", "json"] for name in ("infer-graph", "check", "analyze")]
    program = f"from logicqa.cli import app\nfor call in {calls!r}: app(call, standalone_mode=False)"
    first, second = (
        subprocess.check_output([sys.executable, "-c", program], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    )
    assert first == second
    assert len(parsed(first)) == 3 * len(texts)


def test_help_loads_no_heavy_library():
    done = run_guarded("sys.modules.update(dict.fromkeys(['spacy', 'torch', 'numpy', 'lark', 'pysat']))", "--help")
    assert done.returncode == 0
    assert all(name in done.stdout for name in ("infer-graph", "check", "analyze", "train", "evaluate", "predict"))


@pytest.mark.parametrize("call", [["train", "--model", "dagn"], ["check", "text.txt", "--claim", CLAIM, "--align"]])
def test_a_neural_command_names_the_missing_extra(text, call):
    done = run_guarded("sys.modules.update(dict.fromkeys(['torch', 'transformers']))", *call, cwd=text.parent)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "[neural]" in done.stderr


def test_a_closed_pipe_ends_quietly(long_batch):
    command = [*COMMAND, "infer-graph", long_batch, "--graph", "dagn"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"== 1 ==\n"
        process.stdout.close()
        assert b"rror" not in process.stderr.read()


def test_ctrl_c_ends_the_workers_quietly(long_batch):
    command = [*COMMAND, "infer-graph", long_batch, "--graph", "dagn", "--workers", "2"]
    as_in_a_terminal = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **as_in_a_terminal) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert b"Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == 130
