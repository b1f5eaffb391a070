"""Time Guardrails AI and NeMo Guardrails on a check that does nothing. It runs in their own environment."""

import json
import os
import sys
import tempfile
import time
from pathlib import Path

home = tempfile.TemporaryDirectory()
Path(home.name, ".guardrailsrc").write_text("enable_metrics=false\nuse_remote_inferencing=false\n")
os.environ |= {
    "HOME": home.name,
    "OTEL_SDK_DISABLED": "true",
    "DO_NOT_TRACK": "1",
    "NEMO_GUARDRAILS_NO_USAGE_STATS": "1",
}
os.environ |= {"LITELLM_LOCAL_MODEL_COST_MAP": "True", "HF_HUB_OFFLINE": "1", "GUARDRAILS_RUN_SYNC": "true"}


def guardrails_ai():
    from guardrails import Guard
    from guardrails.validators import PassResult, Validator, register_validator

    @register_validator(name="nothing", data_type="string")
    class Nothing(Validator):
        def _validate(self, value, metadata):
            return PassResult()

    guard = Guard().use(Nothing())
    guard.configure(allow_metrics_collection=False)
    return guard.validate


def nemo_guardrails():
    from nemoguardrails import LLMRails, RailsConfig

    flow = "define subflow nothing\n  $fine = execute nothing\n"
    rails = LLMRails(RailsConfig.from_content(flow, "models: []\nrails:\n  output:\n    flows: [nothing]\n"))

    async def nothing():
        return True

    rails.register_action(nothing)
    return lambda reply: rails.generate(
        messages=[{"role": "user", "content": "Hi"}, {"role": "assistant", "content": reply}],
        options={"rails": ["output"]},
    )


def times(check, replies):
    for reply in replies:
        started = time.perf_counter()
        check(reply)
        yield (time.perf_counter() - started) * 1000


replies = json.load(sys.stdin)
print(
    json.dumps(
        {
            "Guardrails AI": list(times(guardrails_ai(), replies)),
            "NeMo Guardrails": list(times(nemo_guardrails(), replies)),
        }
    )
)
