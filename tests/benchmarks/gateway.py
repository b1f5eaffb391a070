"""The time that the gateway adds to a direct call, and 200 slow calls at once."""

import time
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryDirectory

import httpx

from tests.benchmarks.measure import corpus, milliseconds, percentile, post
from tests.support.model import Says, scripted_model
from tests.support.site import Site

CALLS, SLOW_CALLS, SLOW_SECONDS = 150, 200, 3


def true_conversations():
    """Each history, with a reply to it that the reader has not met."""
    cases = [case["messages"] for case in corpus() if case["expected"][-1] == "allow"]
    return [(messages[:-1], messages[-1]["content"]) for messages in cases]


def one_at_a_time(site, model):
    times = {model.url: [], f"{site.url}/v1": []}
    with httpx.Client(headers={"Authorization": f"Bearer {site.key}", "X-Harbor-Mode": "watch"}) as client:

        def call(url, history):
            client.post(f"{url}/chat/completions", json={"messages": history}).raise_for_status()

        for history, reply in true_conversations()[:CALLS]:
            model.will(reply)
            for url, own in times.items():
                own.append(milliseconds(call, url, history))
    for name, own in zip(("direct", "through the gateway"), times.values(), strict=True):
        print(f"  {name}: median {percentile(own, 50):.0f} ms, 95th percentile {percentile(own, 95):.0f} ms")


def all_at_once(site, model, port, name):
    conversations = true_conversations()[-SLOW_CALLS:]
    model.will(*(Says(reply, seconds=SLOW_SECONDS) for _, reply in conversations))
    headers = {"Authorization": f"Bearer {site.key}", "X-Harbor-Mode": "watch"}
    started, pages = time.perf_counter(), []
    with ThreadPoolExecutor(SLOW_CALLS) as pool, httpx.Client() as browser:
        calls = [
            pool.submit(post, port, "/v1/chat/completions", {"messages": history}, headers)
            for history, _ in conversations
        ]
        while not all(call.done() for call in calls):
            pages.append(milliseconds(browser.get, f"{site.url}/sign-in/"))
            time.sleep(0.1)
    assert [call.result().status for call in calls] == [200] * SLOW_CALLS
    print(f"  {name}: {time.perf_counter() - started:.1f} s; the slowest page took {max(pages):.0f} ms")


def main():
    with scripted_model() as model, TemporaryDirectory() as folder, Site(folder, HARBOR_MODEL_URL=model.url) as site:
        demo = site.start_demo()
        print(f"The gateway: {SLOW_CALLS} calls at once, each of which waits {SLOW_SECONDS} s for the model")
        all_at_once(site, model, httpx.URL(model.url).port, "direct")
        all_at_once(site, model, site.port, "through the demo")
        site.kill(demo)
        web = site.start_web(workers=2)
        time.sleep(5)
        all_at_once(site, model, site.port, "through two uvicorn processes")
        site.kill(web)
        site.start_web(workers=1)
        print("One call at a time, to a model that answers at once")
        one_at_a_time(site, model)


if __name__ == "__main__":
    main()
