"""A preview's server time, and a what-if replay's time and memory."""

import time
import tracemalloc
from dataclasses import asdict
from datetime import datetime
from itertools import cycle, islice
from statistics import median

from tests.benchmarks.measure import corpus, milliseconds, percentile, start_django


def store_turns(count):
    """The corpus over and over, each turn with its real verdict. Half of them are blocked."""
    from django.db import transaction

    from guards import check
    from guards.transcripts import evidence_from, read_messages
    from guards.transcripts.events import Said
    from harborconsole.conversations import transcript
    from harborconsole.conversations.models import Turn
    from harborconsole.studio.versions import live_rules

    def findings_of(case):
        *earlier, reply = case["messages"]
        verdict = check(reply["content"], evidence_from(earlier), now=datetime.fromisoformat(case["now"]))
        return [asdict(finding) for finding in verdict.findings]

    judged = [(case, findings_of(case)) for case in corpus()]
    with transaction.atomic():
        for number, (case, findings) in enumerate(islice(cycle(judged), count)):
            now, (*events, reply) = datetime.fromisoformat(case["now"]), read_messages(case["messages"])
            conversation = transcript.join_conversation(name=f"bench-{number}", account=None, now=now)
            entries = transcript.append(
                conversation, [event for event in events if not isinstance(event, Said)], rules=live_rules(), now=now
            )
            Turn.objects.create(
                conversation=conversation,
                last_entry_id=entries[-1].pk,
                at=now,
                reply=reply.text,
                action="replace" if findings else "allow",
                findings=findings,
                contract_version=1,
            )


def main():
    start_django()
    from django.utils import timezone

    from guards.contracts import CONTRACTS
    from harborconsole.staff.models import User
    from harborconsole.studio import replays, versions
    from tests.support.api import signed_in

    designer = User.objects.get(username="demo-designer")
    client, htmx = signed_in(designer), {"HX-Request": "true"}
    previews = [
        milliseconds(
            lambda case=case: client.post(
                "/studio/preview/", {"record": "CLM-24-0913", "reply": case["messages"][-1]["content"]}, headers=htmx
            )
        )
        for case in corpus()
    ]
    counts = [milliseconds(lambda: client.get("/counts/", headers=htmx)) for _ in range(200)]
    print(f"Preview: median {median(previews):.1f} ms, 95th percentile {percentile(previews, 95):.1f} ms")
    print(f"  beside it, the rail's counts: median {median(counts):.1f} ms")

    def replay(changes, turns, **window_hours):
        version = versions.propose(
            based_on=versions.working_version().number,
            changes=changes,
            note="Benchmark",
            by=designer,
            now=timezone.now(),
        )
        replays.start_replay(version=version, window_hours=window_hours, turns=turns, by=designer, now=timezone.now())
        started = time.perf_counter()
        replays.run_due(timezone.now)
        return time.perf_counter() - started

    store_turns(10_000)
    print("What-if over 10,000 turns")
    reworded = {name: f"{contract.default} Thank you." for name, contract in CONTRACTS.items()}
    for title, changes in (
        ("a new phrase that is never allowed", {"never_say": ["good news"]}),
        ("one contract reworded", {"never_say": [], "contracts": {"decision": reworded["decision"]}}),
        ("every contract reworded", {"contracts": reworded}),
    ):
        print(f"  {title:<38}{replay(changes, 10_000):6.1f} s")
    print(f"  {'the claims window at one hour':<38}{replay({'contracts': {}}, 10_000, claim=1):6.1f} s")
    for turns in (1_000, 10_000):
        tracemalloc.start()
        replay({"contracts": {}, "never_say": [f"good news {turns}"]}, turns)
        print(f"  peak Python memory over {turns:>6,} turns: {tracemalloc.get_traced_memory()[1] / 2**20:.1f} MB")
        tracemalloc.stop()


if __name__ == "__main__":
    main()
