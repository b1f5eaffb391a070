import subprocess
import sys


def test_no_generated_request_gets_a_server_error(demo):
    run = [
        sys.executable,
        "-c",
        "from schemathesis.cli import schemathesis; schemathesis()",
        "run",
        f"{demo.url}/api/v1/openapi.json",
    ]
    options = [
        "--checks=not_a_server_error",
        "--seed=1",
        "--max-examples=25",
        "--phases=coverage,fuzzing",
        "--generation-database=none",
    ]
    done = subprocess.run(
        [*run, *options, "--header", f"Authorization: Bearer {demo.key}"],
        cwd=demo.folder,
        capture_output=True,
        text=True,
        timeout=900,
    )

    assert done.returncode == 0, done.stdout[-6000:]
    assert "generated" in done.stdout
    assert '"status": 500' not in demo.log.read_text()
