"""The banner with a question that came unasked."""

from rich.text import Text

from warlog.client.presentation.core.questions import Question
from warlog.client.tui.keys import ANSWER_KEYS, key_name
from warlog.client.tui.palette import KEY
from warlog.client.tui.styled import button, chip, joined, strong, with_ending, wrapped


def banner(question: Question, width: int) -> list[Text]:
    """Nothing is cut short, since it says what an answer gives away."""
    controls = {key: question.yes if agree else question.no for key, agree in ANSWER_KEYS.items()}
    keys = joined(
        button(Text.assemble(chip(key_name(key), KEY), " ", control.label), control.actions[0])
        for key, control in controls.items()
    )
    words = (
        Text.assemble("Their screen shows ", strong(question.words, KEY), ".") if question.words else Text()
    )
    sentences = [strong(question.title, KEY), words, Text(question.text), strong(question.more_text)]
    return with_ending(wrapped(joined(sentences, " "), width), keys, width)
