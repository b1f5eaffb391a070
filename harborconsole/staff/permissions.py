"""Who may do what. One function both shows a button and guards its action."""

from enum import StrEnum, auto

from django.core.exceptions import PermissionDenied

from harborconsole.staff.models import Role, User


class Can(StrEnum):
    VIEW = auto()
    WORK = auto()
    DESIGN = auto()
    DECIDE = auto()
    ADMINISTER = auto()


_GRANTS = {
    Role.OPERATOR: {Can.VIEW, Can.WORK},
    Role.DESIGNER: {Can.VIEW, Can.DESIGN},
    Role.OWNER: set(Can),
}


def allowed(user: object, action: Can) -> bool:
    return isinstance(user, User) and user.is_active and action in _GRANTS[Role(user.role)]


def require(user: object, action: Can) -> None:
    if not allowed(user, action):
        raise refusal_of(action)


def refusal_of(action: Can) -> PermissionDenied:
    return PermissionDenied(f"This needs the role {' or '.join(role.label.lower() for role in roles_that(action))}.")


def roles_that(action: Can) -> list[Role]:
    return [role for role in Role if action in _GRANTS[role]]
