"""When the machine lets dac down, it says so in a line, and never exits 0."""

import json
import os
import shlex
import signal
import subprocess
import sys

import pytest

from support import DAC, ROOT, SCRIPTED_DAC, require, run, write
from support.lsp_web import npm

FILES = {"a.md": "Rent is 9 pounds. " * 30, "a.evidence/s.txt": "Rent is 9 pounds."}
posix = pytest.mark.skipif(sys.platform != "linux", reason="It needs /dev/full and a POSIX shell")


@posix
@pytest.mark.parametrize(
    ("shell", "cause"),
    [
        ("{dac} --format json > /dev/full", "No space left"),
        ("{dac} > /dev/full", "No space left"),
        ("{dac} >&-", "Bad file descriptor"),
        ("ulimit -f 1; PYTHONUNBUFFERED=1 {dac} --format json > cut.json", "File too large"),
        ("{dac} --format html > /dev/full 2> /dev/full", None),
    ],
)
def test_a_report_that_is_cut_short_exits_2(tmp_path, shell, cause):
    dac = shlex.join([*SCRIPTED_DAC, "check", "a.md", "--no-cache"])
    command = "export PYTHONDONTWRITEBYTECODE=1; " + shell.format(dac=dac)
    result = subprocess.run(command, shell=True, cwd=write(tmp_path, FILES), capture_output=True)
    lines = result.stderr.decode().splitlines()
    assert result.returncode == 2
    assert [line.startswith(f"error: The output was cut short: {cause}") for line in lines] == [
        True
    ] * bool(cause)


@posix
def test_a_report_to_a_file_needs_no_open_streams(tmp_path):
    dac = shlex.join([*SCRIPTED_DAC, "check", "a.md", "--format=json", "-o", "r.json"])
    assert (
        subprocess.run(f"{dac} <&- >&- 2>&-", shell=True, cwd=write(tmp_path, FILES)).returncode
        == 0
    )
    assert json.loads((tmp_path / "r.json").read_text())["drafts"][0]["verdict"] == "supported"


@pytest.mark.parametrize("module", ["typer", "dac.verify.plan"])
def test_ctrl_c_during_an_import_gives_no_traceback(tmp_path, module):
    hook = f"""import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # A job in the background ignores it.
sys.addaudithook(lambda event, given: event == "import" and given[0] == "{module}"
    and signal.raise_signal({signal.SIGINT}))"""
    write(tmp_path, FILES | {"hook/sitecustomize.py": hook})
    path = os.pathsep.join([str(tmp_path / "hook"), os.environ.get("PYTHONPATH", "")])
    result = run("check", "a.md", cwd=tmp_path, env={"PYTHONPATH": path})
    assert (result.returncode, result.stderr) == (130, "")


def test_a_missing_c_runtime_is_not_called_a_damaged_model(model, tmp_path):
    fault = "raise ImportError('DLL load failed while importing onnxruntime_pybind11_state')"
    write(tmp_path, FILES | {"a.md": "Rent is low.", "hook/onnxruntime.py": fault})
    path = os.pathsep.join([str(tmp_path / "hook"), os.environ.get("PYTHONPATH", "")])
    result = run("check", "a.md", cwd=tmp_path, env={"PYTHONPATH": path})
    assert (result.returncode, "Visual C++" in " ".join(result.stdout.split())) == (2, True)
    assert "Converting" not in result.stderr


@pytest.mark.parametrize("length", ["9" * 20, "9" * 5000, "200000000"])
def test_an_absurd_length_does_not_keep_the_language_server_alive(length):
    sent = f"Content-Length: {length}\r\n\r\n{{}}".encode()
    result = subprocess.run([DAC, "lsp"], input=sent, capture_output=True, timeout=120)
    assert b"Traceback" not in result.stderr


def test_values_from_a_later_protocol_do_not_stop_initialize():
    capabilities = {
        "general": {"positionEncodings": ["utf-8"]},
        "textDocument": {"hover": {"contentFormat": ["asciidoc", "markdown"]}},
        "workspace": {
            "workspaceEdit": {"failureHandling": "later", "resourceOperations": ["copy"]}
        },
    }
    params = {"trace": "compact", "capabilities": capabilities}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    with subprocess.Popen([DAC, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        server.stdin.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        server.stdin.flush()
        length = int(server.stdout.readline().partition(b":")[2])
        while server.stdout.readline().strip():
            pass
        reply = json.loads(server.stdout.read(length))
    assert reply["result"]["capabilities"]["positionEncoding"] == "utf-8"


@pytest.fixture
def extension(tmp_path):
    """Evaluates an expression, with the exports of one of the extension's modules as `m`."""

    def evaluate(module, expression, before=""):
        bundle = ["esbuild", f"src/{module}.ts", "--bundle", "--platform=node"]
        npm(ROOT / "client-vscode", "exec", "--", *bundle, f"--outfile={tmp_path / 'm.js'}")
        script = f"{before}; const m = require('./m.js'); Promise.resolve({expression})"
        command = [require("node"), "-e", f"{script}.then(v => console.log(JSON.stringify(v)))"]
        return json.loads(subprocess.run(command, cwd=tmp_path, stdout=subprocess.PIPE).stdout)

    return evaluate


@posix
def test_the_extension_takes_an_alias_that_stat_cannot_follow(extension, tmp_path):
    (tmp_path / "python.exe").symlink_to("nowhere")
    windows = "Object.defineProperty(process, 'platform', {value: 'win32'})"
    assert extension("programs", f"m.isProgram('{tmp_path}/python.exe')", windows) is True


@posix
def test_the_extension_passes_over_a_python_that_is_too_new(extension, tmp_path):
    later = "import sys; sys.version_info = (3, 15); exec(sys.argv[-1])"
    write(tmp_path, {"bin/python3": f'#!/bin/sh\nexec {sys.executable} -c "{later}" "$3"\n'})
    (tmp_path / "bin/python3").chmod(0o755)
    (tmp_path / "bin/python3.12").symlink_to(sys.executable)
    path = f"process.env.PATH = '{tmp_path}/bin'"
    assert extension("python", "m.python()", path) == [f"{tmp_path}/bin/python3.12"]


def test_the_extension_blames_the_network_only_when_it_is_to_blame(extension):
    none = "ERROR: No matching distribution found for onnxruntime>=1.22"
    retry = "WARNING: Retrying after connection broken by NewConnectionError"
    uv = "Because onnxruntime>=1.22.0 has no wheels with a matching Python ABI tag"
    logs = json.dumps([[none], [uv], [retry, none], ["Something else"]])
    pip, uv, offline, other = extension("python", f"{logs}.map(m.diagnosis)")
    assert pip == uv and pip.startswith("onnxruntime has no build for this Python")
    assert (offline.endswith("Check the network."), other) == (True, "")
