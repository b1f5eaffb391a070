"""Who may do what. One function both shows a button and guards its action."""

from enum import StrEnum, auto

from django.core.exceptions import PermissionDenied
from django.utils.text import get_text_list

from harborconsole.staff.models import Role, User


class Can(StrEnum):
    VIEW = auto()
    # Anything at all, other than one's own preferences and ways of signing in.
    CHANGE = auto()
    WORK = auto()
    DESIGN = auto()
    DECIDE = auto()
    ADMINISTER = auto()
    AUDIT = auto()


_GRANTS = {
    Role.OPERATOR: {Can.VIEW, Can.CHANGE, Can.WORK},
    Role.DESIGNER: {Can.VIEW, Can.CHANGE, Can.DESIGN},
    Role.OWNER: set(Can),
    Role.AUDITOR: {Can.VIEW, Can.AUDIT},
}


def allowed(user: object, action: Can) -> bool:
    return isinstance(user, User) and user.is_active and action in _GRANTS[Role(user.role)]


def require(user: object, action: Can) -> None:
    if not allowed(user, action):
        raise refusal_of(action)


def refusal_of(action: Can) -> PermissionDenied:
    roles = get_text_list([role.label.lower() for role in roles_that(action)], "or")
    return PermissionDenied(f"This needs the role {roles}.")


def roles_that(action: Can) -> list[Role]:
    return [role for role in Role if action in _GRANTS[role]]
