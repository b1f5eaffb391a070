"""Batches through the API into SQLite, up to a million observations, beside plain inserts of the same rows."""

import json
from statistics import median

from tests.benchmarks.measure import milliseconds, start_django

BATCH, POLICIES = 5_000, 1_000


def main():
    start_django()
    from django.db import connection, transaction
    from django.utils import timezone

    from harborconsole.records import writes
    from harborconsole.records.inputs import PolicyIn
    from tests.support.api import ACCOUNT, Api, observation

    api, now = Api(), timezone.now()
    policies = [
        PolicyIn(account=ACCOUNT, policy_number=f"P-{number}", product="auto", state="active", observed_at=now)
        for number in range(POLICIES)
    ]
    writes.save_policies(policies, by="benchmark", now=now)
    cursor = connection.cursor()
    cursor.execute("CREATE TABLE plain (policy, source, revision, state, UNIQUE (policy, source, revision))")

    def row(number):
        """A thousand lines that grow. One delivery in ten is late, and so needs its history."""
        revision = 2 * (number // POLICIES) + 20
        return observation(
            "payment",
            revision - 15 * (number % 97 < 10),
            "settled",
            account=ACCOUNT,
            policy_number=f"P-{number % POLICIES}",
        )

    @transaction.atomic
    def insert_plainly(rows):
        cursor.executemany(
            "INSERT INTO plain VALUES (%s, %s, %s, %s)",
            [(one["policy_number"], one["source"], one["revision"], one["state"]) for one in rows],
        )

    print("Billing (stored, observations a second in batches, plain inserts a second, ms for one alone)")
    ours, plain = [], []
    for stored in range(BATCH, 1_000_001, BATCH):
        rows = [row(number) for number in range(stored - BATCH, stored)]
        ours.append(milliseconds(api.ok, "/billing/observations/batch", json.dumps({"observations": rows})))
        plain.append(milliseconds(insert_plainly, rows))
        if stored in (100_000, 1_000_000):
            alone = median(milliseconds(api.ok, "/billing/observations", row(number)) for number in range(0, 5000, 50))
            rate, plain_rate = (1000 * BATCH / median(times[-10:]) for times in (ours, plain))
            print(f"  {stored:>9,}{rate:>9,.0f}{plain_rate:>10,.0f}{alone:7.1f}")


if __name__ == "__main__":
    main()
