"""One typed method for each request that netcoredbg is sent."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from clrscope.handlers.debug.adapter.dap import Body, Connection
from clrscope.handlers.debug.adapter.text import plain_text

Resume = Literal["continue", "next", "stepIn", "stepOut"]


class RawFrame(NamedTuple):
    id: int
    name: str
    document: str | None
    line: int
    column: int
    module_id: str


class RawValue(NamedTuple):
    name: str
    type: str
    text: str
    reference: int
    size: int
    expression: str

    @classmethod
    def of(cls, body: Body) -> "RawValue":
        return cls(
            body.get("name", ""),
            body.get("type", ""),
            str(body.get("value", body.get("result", ""))),
            body.get("variablesReference", 0),
            body.get("namedVariables", 0),
            body.get("evaluateName", ""),
        )


class RawBreakpoint(NamedTuple):
    id: int
    is_verified: bool
    document: str | None
    line: int | None

    @classmethod
    def of(cls, body: Body) -> "RawBreakpoint":
        return cls(body["id"], bool(body.get("verified")), body.get("source", {}).get("path"), body.get("line"))


class RawException(NamedTuple):
    type: str
    message: str
    stack_trace: str


class ExceptionFilters(NamedTuple):
    names: tuple[str, ...] = ()
    thrown_type: str | None = None
    """Also stop where exactly this type is thrown; or, after a `!`, where any but the listed types is."""


class Adapter(Connection):
    async def initialize(self) -> None:
        await self.request("initialize", adapterID="coreclr", linesStartAt1=True, columnsStartAt1=True)

    async def attach(self, process_id: int, *, just_my_code: bool, stop_at_entry: bool = False) -> None:
        if stop_at_entry or not just_my_code:
            # Only `launch` takes these settings. Nothing starts before configurationDone, and `attach` replaces it.
            await self.request("launch", program="", justMyCode=just_my_code, stopAtEntry=stop_at_entry)
        await self.request("attach", processId=process_id)

    async def configuration_done(self) -> None:
        await self.request("configurationDone")

    async def disconnect(self, seconds: float, *, terminate: bool) -> None:
        await self.request("disconnect", seconds, terminateDebuggee=terminate)

    async def resume(self, command: Resume, thread_id: int) -> None:
        await self.request(command, threadId=thread_id)

    async def pause(self, thread_id: int) -> None:
        await self.request("pause", threadId=thread_id)

    async def threads(self) -> dict[int, str]:
        return {each["id"]: each["name"] for each in (await self.request("threads"))["threads"]}

    async def stack_trace(self, thread_id: int, levels: int, start: int = 0) -> list[RawFrame]:
        span = {"levels": levels, "startFrame": start} if start else {"levels": levels}
        return [
            RawFrame(
                each["id"],
                each["name"],
                each.get("source", {}).get("path") if each["line"] else None,
                each["line"],
                each.get("column", 0),
                each.get("moduleId", ""),
            )
            for each in (await self.request("stackTrace", threadId=thread_id, **span))["stackFrames"]
        ]

    async def locals_reference(self, frame_id: int) -> int:
        """0 if the frame has no variables."""
        scopes = (await self.request("scopes", frameId=frame_id))["scopes"]
        return int(scopes[0]["variablesReference"]) if scopes else 0

    async def variables(self, reference: int, start: int, count: int) -> list[RawValue]:
        body = await self.request("variables", variablesReference=reference, start=start, count=count)
        return [RawValue.of(each) for each in body["variables"]]

    async def evaluate(self, expression: str, frame_id: int) -> RawValue:
        return RawValue.of(await self.request("evaluate", expression=expression, frameId=frame_id))

    async def set_expression(self, place: str, value: str, frame_id: int) -> None:
        await self.request("setExpression", expression=place, value=value, frameId=frame_id)

    async def exception_chain(self, thread_id: int) -> list[RawException]:
        """The exception, then each inner one."""
        details = (await self.request("exceptionInfo", threadId=thread_id))["details"]
        chain = []
        while details:
            texts = (plain_text(details.get(key, "")) for key in ("message", "stackTrace"))
            chain.append(RawException(details["fullTypeName"], *texts))
            details = next(iter(details.get("innerException") or ()), None)
        return chain

    async def set_line_breakpoints(self, document: str, lines: Sequence[int]) -> list[RawBreakpoint]:
        body = await self.request("setBreakpoints", source={"path": document}, breakpoints=[{"line": n} for n in lines])
        return [RawBreakpoint.of(each) for each in body["breakpoints"]]

    async def set_function_breakpoints(self, names: Sequence[str]) -> list[RawBreakpoint]:
        body = await self.request("setFunctionBreakpoints", breakpoints=[{"name": name} for name in names])
        return [RawBreakpoint.of(each) for each in body["breakpoints"]]

    async def set_exception_filters(self, filters: ExceptionFilters) -> None:
        options = {"filterOptions": [{"filterId": "all", "condition": filters.thrown_type}]}
        await self.request("setExceptionBreakpoints", filters=filters.names, **(options if filters.thrown_type else {}))
