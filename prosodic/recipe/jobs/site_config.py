"""conf/queue.conf and conf/slurm.conf: how a site spells `--mem` and the like for its scheduler."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from prosodic.core.errors import InputError

_SETTING = re.compile(r"(option|default)\s+([\w-]+)=(\S+)\s*(.*)")


class SiteConfig(NamedTuple):
    source: str
    command: str
    rules: dict[tuple[str, str], str]  # (option, value or "*") to the scheduler's flags
    defaults: dict[str, str]

    def flags(self, options: dict[str, str]) -> str:
        return " ".join(filter(None, (self._translate(*option) for option in (self.defaults | options).items())))

    def _translate(self, name: str, value: str) -> str:
        if (name, value) in self.rules:
            return self.rules[name, value]
        if (name, "*") in self.rules:
            return self.rules[name, "*"].replace("$0", value)
        cause = f"no rule for --{name.replace('_', '-')} {value}"
        raise InputError(cause, f"Check its spelling, or add a line 'option {name}=* <flags>'.", path=self.source)


def parse_site_config(lines: Iterable[tuple[int, str]], source: str) -> SiteConfig:
    command = ""
    rules: dict[tuple[str, str], str] = {}
    defaults: dict[str, str] = {}
    for number, line in lines:
        if not (line := line.partition("#")[0].strip()):
            continue
        if match := re.fullmatch(r"command\s+(.+)", line):
            command = match[1]
            continue
        match = _SETTING.fullmatch(line)
        if not match or (match[1] == "default" and match[4]):
            remedy = "Write 'command <submit command>', 'option name=value <flags>' or 'default name=value'."
            raise InputError("cannot read this line", remedy, path=source, line=number)
        kind, name, value, flags = match[1], match[2].replace("-", "_"), match[3], match[4]
        if kind == "option":
            if value == "*" and "$0" not in flags:
                raise InputError(f"{name}=* ignores its value", "Put $0 in the flags.", path=source, line=number)
            rules[name, value] = flags
        elif any(declared == name for declared, _ in rules):
            raise InputError(f"the default of {name} follows its options", "Move it up.", path=source, line=number)
        else:
            defaults[name] = value
    if not command:
        raise InputError("no submit command", "Add a line such as 'command qsub -cwd'.", path=source)
    return SiteConfig(source, command, rules, defaults)
