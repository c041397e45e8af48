"""Many clicks and many users, through Streamlit's own WebSocket, which spares the cores ten browsers."""

import random
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from urllib.parse import urlencode

from processes import PATIENCE, Case, Child, Figures, Measures, dashboard, percentile, serving
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

FILTERS = {
    "gap": {
        "gender": ["masculine", "feminine"],
        "gold": ["A", "B", "neither"],
        "outcome": ["correct", "all"],
    },
    "wsd": {
        "pos": ["noun", "verb", "adjective", "adverb"],
        "subset": ["simple", "complex"],
        "outcome": ["correct", "all"],
    },
}
USERS, SECONDS, SOAK = 10, 15, 2_000


def rerun(socket: ClientConnection, page: str, query: dict[str, object]) -> float:
    """Milliseconds from the rerun message to the end of the script."""
    message = BackMsg(rerun_script={"page_name": page, "query_string": urlencode(query)})
    began, received = time.perf_counter(), b""
    socket.send(message.SerializeToString())
    for _ in range(10_000):
        data = socket.recv(PATIENCE, decode=False)
        if ForwardMsg.FromString(data).WhichOneof("type") == "script_finished":
            break
        received += data
    elapsed = (time.perf_counter() - began) * 1e3
    if b'class="lead"' not in received or b'class="problem"' in received:
        raise RuntimeError(f"/{page}?{urlencode(query)} did not show its answer")
    return elapsed


def user(server: Child, task: str, seed: int, count: int, beat: float, pages: Sequence[str]) -> list[float]:
    """Clicks on random filters, one every `beat` seconds unless the last is still unanswered."""
    chance, times = random.Random(seed), []
    url = server.url.replace("http", "ws") + "_stcore/stream"
    with connect(url, subprotocols=["streamlit"], proxy=None, max_size=None, compression=None) as socket:
        rerun(socket, "errors", {})
        began = time.perf_counter() + beat * (1 + chance.random())
        for number in range(count):
            time.sleep(max(began + number * beat - time.perf_counter(), 0))
            query = {
                name: chance.choice(some) for name, some in FILTERS[task].items() if chance.random() < 0.7
            }
            times.append(rerun(socket, chance.choice(pages), query | {"page": chance.randint(1, 5)}))
    return times


def crowd(server: Child, task: str) -> Figures:
    """One user, then ten, on Errors. Memory is read while all ten are connected."""
    alone, before = user(server, task, 0, 40, 0.1, ["errors"]), server.megabytes()
    with ThreadPoolExecutor(USERS) as pool:
        jobs = [pool.submit(user, server, task, n + 1, SECONDS, 1, ["errors"]) for n in range(USERS)]
        time.sleep(SECONDS - 1)
        during = server.megabytes()
        times = [each for job in jobs for each in job.result()]
    figures = {"alone": median(alone), "median": median(times), "p95": percentile(times, 95)}
    return figures | {"mb alone": before, "mb together": during}


def users(case: Case) -> Measures:
    with serving(*dashboard(case, 5)) as server:
        yield "ten users", crowd(server, case.task)


def soak(case: Case) -> Measures:
    """Memory after each tenth of the interactions. Each tenth is a new session, mostly on Errors."""
    pages = ["errors"] * 8 + ["", "bias" if case.task == "gap" else "senses"]
    with serving(*dashboard(case, 1)) as server:
        readings = {}
        for tenth in range(1, 11):
            user(server, case.task, tenth, SOAK // 10, 0, pages)
            readings[f"mb at {tenth * SOAK // 10}"] = server.megabytes()
        yield "soak", readings
