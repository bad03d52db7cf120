"""The hands that make the solver work hardest.

The first few of each kind came from hill climbing on the number of steps in the search. The rest are built to have many
wild cards, long runs, twins or crossing melds.
"""

from meldhall.rules.cards import parse_cards

GIN = [
    parse_cards(cards)
    for cards in (
        "8c 9c 6d 7d 8d 9d Qd 8h 9h 8s 9s",
        "2c 4c Ad 2d 3d 4d Td 2h 4h 2s 4s",
        "2c Ad 2d 3d 4d 5d 6d 7d Td 2h 2s",
        "7c Tc 6d 7d 8d Td Qd 7h Th 7s Ts",
        "Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc",
        "Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Ks",
        "5c 6c 7c 5d 6d 7d 5h 6h 7h 5s 6s",
        "Ac 2c 3c Ad 2d 3d Ah 2h 3h As Ks",
    )
]

# The defender's cards, and the knocker's melds.
GIN_DEFENCES = [
    (parse_cards(cards), tuple(map(parse_cards, melds.split(","))))
    for cards, melds in (
        ("Ac 2c 3c Ad 2d Ah 2h 4h As 2s", "4c 5c 6c, 5d 6d 7d, 6h 7h 8h"),
        ("2c 3c Ad 2d 3d 2h 3h 2s 3s Ts", "7c 7d 7h, 8c 8d 8h, 4s 5s 6s"),
        ("Ac 2c 3c 4c 5c 9c Tc Jc Qc Kc", "6c 7c 8c, 5d 5h 5s, 9d 9h 9s"),
        ("4c 5c 9c Tc 4d 5d 4h 5h 9d Td", "Ac 2c 3c, 6c 7c 8c, 6d 7d 8d"),
    )
]

# Fourteen cards, and the wild rank.
INDIAN = [
    (parse_cards(cards), wild_rank)
    for cards, wild_rank in (
        ("4c 9c 2d 3d 4d 5d 6d 7d 8d 9d Td 4h 4s 8s", "9"),
        ("Ah 2h 3h 3h 4h 5h 6h 7h 8h 9h Th Kh As X", "9"),
        ("2c 3c 8c 2d 2h 3h 4h 5h 6h 7h 8h 9h 2s X", "4"),
        ("2c 3c 4c 5c 8c 2d 2h 3h 4h 5h 6h 7h 8h 3s", "5"),
        ("3c 4c 5c 6c 7c 8c Kd 3h 4h 5h 6h 7h 8h 6s", "K"),
        ("Ac 2c 2c 3c 4c 5c 6c 7c 8c 9c Qc Ah X Ks", "9"),
        ("Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc Kc Ac", "7"),
        ("Ac Ac Ad Ad Ah Ah As As X 2c 3c Qd Kd 8h", "A"),
        ("7c 7c 7d 7d 7h 7h 7s X X 2c 5d 9h Js Kc", "7"),
        ("4h 4h 5h 5h 6h 6h 7h 7h 8h 8h 9h 9h X Kc", "2"),
        ("5c 6c 7c 5d 6d 7d 5h 6h 7h 5s 6s X X Kc", "2"),
    )
]

# Fourteen cards of 500 Rum, from two packs.
JOKERS = [
    parse_cards(cards)
    for cards in (
        "5c 5c 6c 6c 7c 5d 6d 5h 6h As 5s 6s X X",
        "8c Qc Qc 8d 8d Qd 8h Jh Qh As 8s Qs X X",
        "7c 7d 7d 8d 9d 9d Td Jd Qd Kd Ah 7h 7s X",
        "Ac 4c 6c Ad 4d 6d Ah 4h Th As 4s X X X",
        "3c 3d 3d 4d 5d 6d 7d 8d 3h As X X X X",
        "Ac 2c 3c 4c 5c 6c 7c 8c 9c Tc Jc Qc X X",
    )
]
