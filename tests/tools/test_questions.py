"""find_symbol, show_api and show_source, asked by name in a project's folder."""

import json
import re

import pytest

from tests.support.builds import build, source_folder
from tests.support.client import connect


@pytest.fixture(scope="module")
def desk(isolated_environment):
    with connect("--profile", "lean", cwd=build("Desk")) as session:
        yield session


def text(answer):
    return "\n".join(answer.get("lines", ()))


def line_of(fragment):
    lines = (source_folder("Desk") / "Tickets.cs").read_text().split("\n")
    return next(number for number, line in enumerate(lines, 1) if fragment in line)


@pytest.mark.parametrize(
    ("query", "using", "declaration"),
    [
        ("AddRateLimiter", "Microsoft.AspNetCore.Builder", "AddRateLimiter(this IServiceCollection services"),
        ("add rate limiter", "Microsoft.AspNetCore.Builder", "AddRateLimiter("),
        ("httpclient", "System.Net.Http", "class HttpClient"),
        ("Channel<T>", "System.Threading.Channels", "class Channel"),
        ("BackgroundService.ExecuteAsync", "Microsoft.Extensions.Hosting", "protected Task ExecuteAsync("),
        ("gzip compress", "System.IO.Compression", "class GZipStream"),
        ("senior colleague", "Desk", "Escalate(this Item item)"),
        ("Checks", "Desk", f"internal class Checks // Tickets.cs:{line_of('class Checks')}"),
        ("Ticket.Close", "Desk", f"Item: void Close() // Tickets.cs:{line_of('void Close')}"),
        ("Memo", "Desk", "[Obsolete] class Memo // warning: Use Ticket"),
    ],
)
def test_the_best_symbol_comes_first_with_its_using(desk, query, using, declaration):
    first, second, *_ = (line for line in desk.data("find_symbol", query=query)["lines"] if not line.endswith(":"))
    assert first.startswith(f"using {using}; // ")
    assert declaration in second


def test_a_word_finds_types_that_are_not_named_so(desk):
    assert "class GZipStream" in text(desk.data("find_symbol", query="compress"))


def test_a_word_is_not_found_inside_another(desk):
    assert "Escalate(" in text(desk.data("find_symbol", query="senior hands"))
    assert "Escalate(" not in text(desk.data("find_symbol", query="senior league"))


def test_a_miss_offers_the_nearest_names(desk):
    assert "Nearest names: Ticket" in desk.data("find_symbol", query="Tiket")["note"]
    error = desk.error("show_api", "MemberNotFound", symbol="Ticket.Asign")
    assert error["recommendedParams"]["candidates"][0] == "Ticket.Assign"
    assert "get_type_members" not in json.dumps(error)


def test_a_name_in_a_framework_that_is_not_referenced_is_pointed_to(server):
    answer = server.data("find_symbol", query="AddRateLimiter", within=build("Shop"))
    (within,) = re.findall(r"within=(\S+)", answer["note"])
    assert "AddRateLimiter(" in text(server.data("find_symbol", query="AddRateLimiter", within=within))


def test_a_type_has_its_inherited_and_extension_members(desk):
    shown = text(desk.data("show_api", symbol="Ticket"))
    assert "  public void Add(string text) // Appends a line to the conversation.\n" in shown
    assert "  [Obsolete] public void Drop() // error: Use Close\n" in shown
    assert "// Inherited from Item:\n  public void Close()" in shown
    assert shown.endswith("using Desk; // Desk\n  void Escalate(this Item item)")


def test_a_member_has_every_overload_that_a_dot_would_offer(desk):
    assert "public void Dispose()" in text(desk.data("show_api", symbol="HttpClient.Dispose"))
    assert "T GetValueOrDefault()" in text(desk.data("show_api", symbol="int?.GetValueOrDefault"))
    shown = text(desk.data("show_api", symbol="List<T>.Contains"))
    assert "public bool Contains(T item)" in shown
    assert "using System.Linq;" in shown
    one = text(desk.data("show_api", symbol="HttpClient.GetFromJsonAsync(string, CancellationToken)"))
    assert one.count("GetFromJsonAsync<") == 1
    assert "/// param requestUri: " in one


def test_a_chain_of_properties_leads_to_the_last_ones_type(desk):
    chain = desk.data("show_api", symbol="HttpContext.Request.Headers.ContentType")
    assert chain == desk.data("show_api", symbol="IHeaderDictionary.ContentType")
    assert "public int CompareTo(int value)" in text(desk.data("show_api", symbol="Ticket.Size.CompareTo(int)"))
    missed = desk.error("show_api", "MemberNotFound", symbol="HttpContext.Request.Heders")
    assert missed["recommendedParams"]["candidates"][0].endswith("HttpRequest.Headers")


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("show_api", {"symbol": "string"}),
        ("show_api", {"symbol": "HttpClient"}),
        ("show_api", {"symbol": "System.IO"}),
        ("find_symbol", {"query": "Parse"}),
        ("show_source", {"symbol": "Ticket", "maxChars": 1000}),
    ],
)
def test_a_long_answer_fits_and_its_advice_gets_the_rest(desk, tool, arguments):
    result = desk.run("call_tool", tool, arguments)
    assert len(result.content[0].text) < arguments.get("maxChars", 4000)
    answer = result.structured_content["data"]
    assert all(answer.values())
    size, outcome = re.findall(r"maxChars=([0-9]+) shows (the rest|more)", answer["omitted"])[0]
    larger = desk.data(tool, **arguments | {"maxChars": int(size)})
    assert len(larger["lines"]) > len(answer["lines"])
    assert outcome == "more" or "omitted" not in larger


def test_source_goes_on_where_it_stopped(desk):
    lines, skip = [], ["0"]
    while skip:
        answer = desk.data("show_source", symbol="Ticket", maxChars=1000, skip=int(skip[0]))
        lines, skip = lines + answer["lines"], re.findall(r"skip=([0-9]+)", answer.get("omitted", ""))
    assert lines == desk.data("show_source", symbol="Ticket", maxChars=20_000)["lines"]
    first, last = map(int, re.findall("[0-9]+", lines[0]))
    written = (source_folder("Desk") / "Tickets.cs").read_text().split("\n")[first - 1 : last]
    assert (lines[1 : len(written) + 1], written[-1]) == (written, "}")


@pytest.mark.parametrize(
    ("symbol", "heading", "code"),
    [
        ("Ticket.Number", "RegexGenerator.g.cs", "Number_0.Instance"),
        ("Hello", "Hello.razor:1-", "<h1>Hello, @Name</h1>"),
        ("Hello.Count", "Hello.razor:10-14", "clicks++;"),
        ("Templates/Welcome.txt", "Desk.Templates.Welcome.txt", "Dear {name},\nyour ticket is open."),
        ("welcome.txt", "Desk.Templates.Welcome.txt", "Dear {name},"),
        ("Messages.resx", "Desk.Messages.resources", "Ticket_Locked = Ticket {0} is locked"),
    ],
)
def test_generated_code_templates_and_resources(desk, symbol, heading, code):
    answer = desk.data("show_source", symbol=symbol)
    assert answer["lines"][0].startswith(f"// {heading}")
    assert code in text(answer)


def test_the_frameworks_code_has_bodies(decompiling_server):
    shown = text(decompiling_server.data("show_source", symbol="Enumerable.Chunk", within=build("Desk")))
    assert "decompiled from System.Linq" in shown
    assert "size < 1" in shown
