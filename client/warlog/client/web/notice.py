"""The page that an error leads to: a notice, or the form for the password."""

from warlog.client.web.seats import SEAT_TAKEN_ELSEWHERE
from warlog.client.web.tab import Tab
from warlog.protocol.messages import PASSWORD_REFUSALS
from warlog.rules.errors import Refusal, WarlogError, is_refused


def is_about_password(error: WarlogError) -> bool:
    return is_refused(error, *PASSWORD_REFUSALS)


def show_notice(tab: Tab, error: WarlogError) -> None:
    error.__traceback__ = None  # its frames may hold a link, which holds it
    code = error.code if isinstance(error, Refusal) else ""
    if is_about_password(error):  # the errand goes on once the password is right
        tab.front.show(page="password")
    else:
        tab.front.show(page="notice", errandDone=True)
    tab.front.show(notice={"code": code, "text": str(error), "isReplaced": code in SEAT_TAKEN_ELSEWHERE})
    tab.show(tab.front)
