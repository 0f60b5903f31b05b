"""Linking evidence to a draft, by writing its path into the draft."""

import asyncio
import os
import re
from pathlib import Path

from dac.errors import DacError
from dac.findings import Fix, Span
from dac.text.lines import line_end
from dac.text.plain import front_matter
from dac_server.lsp import edits, outside
from dac_server.lsp.completion import entries
from dac_server.lsp.server import Server

_MOST_CHOICES = 20


def register(server: Server) -> None:
    server.offer("dac.linkEvidence", _link)


async def _link(server: Server, uri: str, *given: str) -> dict[str, list[str] | str] | None:
    """With no paths, the user chooses. If any lies outside the project, none is linked."""
    plan = await server.survey(uri)
    folder = plan.path.parent
    if not given:
        names = await asyncio.to_thread(entries, plan, folder)
        if not names:
            raise DacError(f"No source lies beside {plan.path.name}. Copy one into its folder.")
        if not (choice := await server.ask("Link as evidence:", names[:_MOST_CHOICES])):
            return None
        given = (choice,)
    paths, beyond = [], []
    for name in given:
        try:
            paths.append(plan.project.confine(folder / name))
        except DacError:
            beyond.append(name)
    far = [folder / name for name in beyond]
    if not server.root:  # Nothing outside it is read.
        await outside.refuse_unreadable(server, plan, far)
    if beyond:
        wider = outside.workspace_for(server, plan, far)
        return {"outside": beyond, **({"workspace": str(wider)} if wider else {})}
    if plan.path in paths:
        raise DacError(f"{plan.path.name} is the draft itself. Link its sources instead.")
    await outside.refuse_unreadable(server, plan, paths)
    document = server.document(uri)
    new = [p for p in dict.fromkeys(paths) if p not in plan.evidence.named.values()]
    if names := [Path(os.path.relpath(path, folder)).as_posix() for path in new]:
        write = _comments if document.path.suffix.lower() == ".tex" else _front_matter
        await edits.apply(server, document, write(document.text.string, names))
    await outside.retire_copies(server, plan, paths)
    return None


def _comments(text: str, names: list[str]) -> Fix:
    # After any `% !TEX` lines, which some editors look for at the very top.
    magic = re.match(r"(?:%\s*[!&].*\n)*", text)
    at = magic.end() if magic else 0
    return Fix(Span(at, at), "".join(f"% evidence: {name}{line_end(text)}" for name in names))


def _front_matter(text: str, names: list[str]) -> Fix:
    import yaml

    def dump(values: list[str]) -> str:
        field = {"evidence": values[0] if len(values) == 1 else values}
        lines = yaml.safe_dump(field, allow_unicode=True, width=1 << 30).splitlines()
        return line_end(text).join([lines[0], *(f"  {line}" for line in lines[1:])])

    end = line_end(text)
    if not (matter := front_matter(text)[0]):
        return Fix(Span(0, 0), f"---{end}{dump(names)}{end}---{end}{end}")
    unusual = DacError("The front matter is not plain YAML fields. Add the link to it by hand.")
    try:
        root = yaml.compose(matter.of(text), yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise unusual from error
    if root and (not isinstance(root, yaml.MappingNode) or root.flow_style):
        raise unusual
    for key, value in root.value if root else []:
        if str(key.value).lower() != "evidence":
            continue
        items = value.value if isinstance(value, yaml.SequenceNode) else [value]
        if not all(isinstance(item, yaml.ScalarNode) for item in items):
            raise unusual
        if isinstance(value, yaml.SequenceNode) and not value.flow_style:
            # Before the line end, so that comments on the old lines stay where they are.
            last = matter.start + items[-1].end_mark.index
            at = last + len(re.split(r"[\r\n]", text[last : matter.end], maxsplit=1)[0])
            lines = yaml.safe_dump(names, allow_unicode=True, width=1 << 30).splitlines()
            indent = " " * value.start_mark.column
            return Fix(Span(at, at), "".join(f"{end}{indent}{line}" for line in lines))
        span = Span(key.start_mark.index, value.end_mark.index).shifted(matter.start)
        return Fix(span, dump([*(item.value for item in items if item.value), *names]))
    return Fix(Span(matter.end, matter.end), dump(names) + end)
