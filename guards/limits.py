"""The library's limits."""

MAX_REPLY_CHARACTERS = 20_000
MAX_NESTING = 32
MAX_PROFILE_CHARACTERS = 200_000
MAX_PATH_CHARACTERS = 600
# A mapped result past either of these is unreadable.
MAX_RECORDS_IN_A_RESULT = 500
MAX_PATH_STEPS = 300_000
# Values beyond this much of a result's text cannot be repeated.
MAX_RESULT_CHARACTERS = 60_000
