"""The texts for one skill, in its language, and how its own words may appear in them."""

import re

from remediate import texts
from remediate.config.model import Config
from remediate.effects.lexicon import language_of
from remediate.effects.steps import Step
from remediate.skills.skill import Skill

_ARGUMENT = re.compile(r"\$\{?(?:ARGUMENTS(?:\[\d+\])?|\d+)[^}\s/]*\}?")
_SUBSTITUTION = re.compile(r"\$\(.*\)|`.*`")
_VARIABLE = re.compile(r"\$\{(\w+)[^}]*\}|\$(\w+)|<([^<>]+)>")
_UNSAFE = re.compile(r"""[`$!<>"\\\x00-\x1f\x7f-\x9f\u2028-\u202e]""")


class Wording:
    def __init__(self, skill: Skill, config: Config) -> None:
        language = config.language or language_of(skill.text[skill.header.body_start :])
        self._texts = texts.load(language, config.templates)

    def __call__(self, key: str, **values: str) -> str:
        return texts.fill(self._texts[key], **values)

    def step(self, step: Step) -> str:
        return inert(step.name) or self("checkpoint.step", number=step.label)


def inert(text: str, unknown: str = "value") -> str:
    """A skill's words with nothing that the client or Markdown would act on: `$X` is `{x}`."""
    text = _SUBSTITUTION.sub(f"{{{unknown}}}", _ARGUMENT.sub(f"{{{unknown}}}", text))
    text = _VARIABLE.sub(lambda found: f"{{{found[found.lastindex or 0].lower()}}}", text)
    return _UNSAFE.sub("", text)
