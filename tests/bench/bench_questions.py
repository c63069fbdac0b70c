"""find_symbol over .NET and ASP.NET Core, and explain_error on a sample of their messages."""

from statistics import median

from tests.bench.rows import Row
from tests.support.builds import build
from tests.support.dotnet import runtime_folder
from tests.support.messages import messages_of, names_a_user, sampled
from tests.support.raw_server import RawServer

_NAMES = ("AddRateLimiter", "HttpClient", "Channel<T>", "TryParse", "IMemoryCache", "JsonSerializer.Deserialize")
_WORDS = ("gzip compress", "hash password", "watch directory changes", "rate limit requests", "parse query string")
_SAMPLE = 200


def _searches(queries):
    with RawServer(cwd=build("Desk")) as server:
        answers = [server.timed("find_symbol", query=each) for each in queries]
        assert all(answer["lines"] for _, answer in answers)
        first, *later = (seconds for seconds, _ in answers)
        return first, median(later), server.peak_mib()


def _messages():
    runtime = runtime_folder()
    folders = runtime, runtime.parent.parent / "Microsoft.AspNetCore.App" / runtime.name
    every = messages_of(path for folder in folders for path in sorted(folder.glob("[SM]*.dll")))
    used = [pair for pair in every if pair[1]]
    with RawServer(cwd=build("Desk")) as server:
        answers = [(*server.timed("explain_error", text=text), users) for text, users in sampled(used, _SAMPLE)]
        peak = server.peak_mib()
    missed = sum(not names_a_user(answer, users) for _, answer, users in answers)
    yield Row(f"Messages in the frameworks' resources that a method uses, of {len(every)}", len(used))
    yield Row(f"Of {_SAMPLE} of those, filled in, how many do not lead to such a method", missed, limit=_SAMPLE / 10)
    yield Row("First explain_error of a message", answers[0][0], "s")
    yield Row("Median of the others", median(seconds for seconds, _, _ in answers[1:]), "s")
    yield Row("Peak memory after them", peak, "MiB")


def measure(options):
    for kind, queries, limit in (("name", _NAMES, 2), ("docs", _WORDS, 4)):
        first, later, peak = map(median, zip(*(_searches(queries) for _ in range(options.runs)), strict=True))
        yield Row(f"First find_symbol by {kind}", first, "s", limit)
        yield Row(f"Median of later ones by {kind}", later, "s", 0.1)
        yield Row("Peak memory", peak, "MiB", 400)
    yield from _messages()
