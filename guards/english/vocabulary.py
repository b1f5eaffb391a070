"""The words that tell one record from another, by kind: losses, products, documents, requests and terms."""

from guards.english.words import table

PERILS = table(
    water=(
        "water flood leak leaky pipe burst seepage seep hose overflow plumbing damp drain sewer sewage sump mould "
        "mold dishwasher"
    ),
    fire="fire smoke burn burnt scorch soot blaze",
    theft="theft stolen stole steal burglary burglar burgled robbery robbed nicked pinched thief thieves snatched",
    storm="storm wind hail hailstorm hailstone tree branch lightning hurricane tornado gale snow blew blown",
    collision="collision crash bumper fender reversed reversing sideswipe sideswiped prang pothole deer",
    glass="glass windscreen windshield window",
    vandalism="vandalism vandal vandalised vandalized keyed graffiti",
    injury="injury injured whiplash medical bite",
    ground="subsidence earthquake sinkhole landslide",
    pests="termite rodent mice rat squirrel moth",
)
THINGS = table(
    vehicle="car vehicle auto van truck motorbike motorcycle motor",
    building="home house roof kitchen bathroom basement cellar ceiling floor wall garage shed fence attic loft chimney "
    "gutter porch deck patio "
    "conservatory greenhouse carpet boiler bedroom driveway gate garden pool gazebo",
    belongings="laptop phone camera tv television tablet bike bicycle jewellery jewelry ring necklace guitar luggage "
    "suitcase sofa furniture "
    "freezer fridge tools wallet handbag drone console earrings",
)
PRODUCTS = table(
    home="home homeowners homeowner house buildings property",
    auto="auto car vehicle motor van",
    renters="renters renter tenant tenants contents",
    landlord="landlord",
    travel="travel trip",
    pet="pet dog cat",
    bicycle="bicycle bike",
    liability="liability",
    business="business shop commercial",
)
DOCUMENTS = table(
    photos="photo photograph picture pic image snap snapshot shot",
    estimate="estimate quote quotation invoice bill",
    ownership="ownership receipt purchase proof valuation",
    police="police crime sheriff constable garda",
    other="video footage statement certificate licence license passport",
)
REASONS = table(
    late="late deadline delay overdue",
    wear=(
        "wear tear gradual gradually slow slowly age ageing deterioration rot corrosion rust maintenance upkeep neglect"
    ),
    lapse="lapsed unpaid premium inactive expired",
    fraud="fraud fraudulent misrepresentation dishonest deliberate intentional",
    earlier="existing prior previous",
    care="unlocked unattended unsecured negligence careless unoccupied vacant",
    evidence="evidence proof paperwork documents receipts photos",
    use="business commercial racing unlicensed",
    flood="flood groundwater",
    workmanship="workmanship faulty defect mechanical breakdown",
)
LINES = table(
    rental="rental hire courtesy replacement loaner",
    roadside="roadside breakdown towing tow recovery",
    glass="glass windscreen windshield",
    collision="collision",
    comprehensive="comprehensive comp",
    liability="liability",
    building="dwelling buildings building structure",
    contents="contents belongings possessions property",
    accidental="accidental",
    legal="legal",
    flood="flood",
    earthquake="earthquake",
    storm="wind hail storm windstorm",
    theft="theft burglary",
    backup="backup sewer sump",
    living="living accommodation hotel",
    medical="medical vet injury",
    emergency="emergency",
    gap="gap",
    valuables="jewelry jewellery valuables",
    luggage="luggage baggage",
)
REQUESTS = table(
    complaint="complaint complain grievance supervisor manager",
    billing="billing bill invoice refund premium charge fee",
    cancelling="cancel cancellation",
    address="address",
    appeal="appeal dispute reconsider",
    renewal="renewal renew reinstate",
    rental="rental hire courtesy",
)
TERMS = table(
    fee="fee fees charge charged penalty surcharge free cost",
    refund="refund refunded reimburse reimbursed repaid",
    grace="grace",
    price="premium rate price bonus ncb ncd",
    fault="fault liable blame",
    discount="discount saving",
    limit="limit unlimited cap",
    deadline="deadline",
    waiting="waiting",
    interest="interest",
    guarantee="guarantee warranty",
)
