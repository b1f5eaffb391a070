"""Small words that change what a clause is about."""

from guards.english.vocabulary import PERILS, THINGS
from guards.english.words import stems, union

EVERY = stems("both all everything every each neither none nothing")
EVERY_ONE_NOT = stems("both neither none nothing")
NEGATION = stems("no not never nothing none neither nor without unable")
POINTS_BACK = stems("it that this they")
THE_REST = stems("other else rest remainder")
IN_TURN = stems("respectively")
BY_ANALOGY = stems("given like same similar precedent")
FURTHER = stems("also another separate separately different same too well other second similar")
EXCEPT = stems("except excluding excluded apart minus not without aside bar other")
IN_PART = stems("part partly partial partially some piece portion rest remainder")
PARTLY = stems("partly partially")
BECAUSE = stems("because due reason since exclusion grounds as basis")

LOSS_WORDS = union([*PERILS.values(), *THINGS.values()])
PLACES = stems("home house")
ALSO = stems("also")
A_CLAIM = stems("claim")
A_POLICY = stems("policy")
A_REPORT = stems("claim report")
A_QUESTION = stems("asked question")
CUSTOMERS_SHARE = stems("deductible excess full above beyond over first limit cap share")
TELEPHONE = stems("call callback phone ring telephone")
PASSED_ON = stems("callback escalate handoff transfer ticket case complaint")
CLEARED = stems("cleared cashed deposited presented")
PREMIUM = stems("premium instalment installment bill invoice")
MONEY = stems("payment pay paid premium bill money owe balance account debit card bank square date")
UPLOAD = stems("upload document file attachment copy")
ARRIVED = stems("received arrived")
JOINS_SUBJECTS = stems("both claim policy and the your")
ANSWERS = stems(
    "absolutely certainly definitely sure surely indeed correct exactly course yep yeah yup nope totally true "
    "unfortunately sadly fine done sorted worry worries problem think believe expect say probably likely doubt "
    "question set go bet positive affirmative negative confirmed thing case much really quite"
)
BOTH = stems("both neither")
YES = stems("yes yep yeah correct right exactly indeed")
PROCESS = stems("within take expect we they our due deadline business working hear call arrive usually should will by")
SCHEDULED = stems("inspection appointment visit call callback delivery collection repair due open closed arrive")
DRAFTING = stems("draft report file photo date version saved left exclude summary")
OF_A_LINE = stems("cover coverage policy insurance line include list section general wording")
REFUND = stems("refund")
NONE_AT_ALL = stems("no nothing none any")
FURTHER_ONE = stems("further other else more second date")
A_FURTHER_REQUEST = stems("too another second separate well")
STILL_PENDING = stems("pending queued queue awaiting logged")
A_SEPARATE_ONE = stems("separate another second extra")
EARLIER = stems("earlier previous before originally instead from old was")
SETS_ASIDE = stems("not rather instead than mentioned said")
DAYS_AWAY = {-1: stems("yesterday night overnight"), 1: stems("tomorrow")}
ALL_OF_IT = stems("both everything")
WAS = stems("was were had showed")
NOW = stems("today now currently")
OWING = stems("open owe owing outstanding payable")
SAYS_PAID = stems("paid settled cleared")
