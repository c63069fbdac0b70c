"""Messages of the framework, with the methods that System.Reflection.Metadata finds to use them."""

import random
import re
from collections import defaultdict

from tests.support.builds import run_oracle


def messages_of(paths):
    """Each of their resources, with the users of any that reads the same. A tenth have none, such as Windows' own."""
    entries = run_oracle("ResourceUses", *paths)
    users = defaultdict(set)
    for entry in entries:
        users[entry["message"]].update(entry["methods"])
    return [(message, users[message]) for message in sorted(each["message"] for each in entries) if message.strip()]


def sampled(messages, count):
    return random.Random(1).sample(messages, count)


def names_a_user(answer, methods):
    """The reply writes names as C# does, so a compiler's names and accessors are reduced to the written one."""
    text = re.sub(r"<[\w, ]*>", "", "\n".join([*answer.get("lines", ()), answer.get("omitted", "")]))
    for method in methods:
        owner, _, name = method.partition(".")
        moved = re.match(r"<+([^<>]+)>", name) or re.match(r"<+([^<>]+)>", owner)
        owner = r"\w+" if owner.startswith("<") else re.escape(owner.partition("`")[0])
        name = moved[1] if moved else name
        written = owner if name in (".ctor", ".cctor") else re.sub("^[gs]et_", "", name.rpartition(".")[2])
        if re.search(rf"\b{owner}\.{'this' if written == 'Item' else written}\b", text):
            return True
    return False
