import random

import pytest

from core.thread import Post
from tests.core.chats import chat, digest_of, example, picked, shown

SPAM = [
    "@everyone Important announcement: free nitro for all, claim by Friday at https://spam.example/{0} {1}",
    "Can anyone help? My wallet {1} was drained, please join https://spam.example/{0} now",
    "【重要】本日限定で{0}円をプレゼントすることに決定しました！今すぐ登録 {1}",
    "🔥🔥🔥",
]


@pytest.mark.parametrize("language", ["en", "ja", "zh"])
@pytest.mark.parametrize("kinds", [1, 4])
def test_a_spam_raid_leaves_the_real_picks_intact(language, kinds):
    rng, posts = random.Random(0), example(language)
    raid = [
        Post(
            f"spam{number}",
            rng.choice(SPAM[:kinds]).format(number, "".join(rng.choices("abcdefghij", k=8))),
            f"raider{rng.randrange(300)}",
            posts[39].time,
        )
        for number in range(5000)
    ]
    digest = digest_of([*posts[:40], *raid, *posts[40:]])
    assert digest.considered == len(posts) + 5000
    assert picked(digest) == picked(digest_of(posts))
    assert not [post for post in shown(digest) if post.startswith("spam")]


def test_near_duplicates_count_once_across_authors():
    digest = digest_of(chat("""
        ana: The VPN gateway in Osaka is down, nobody can reach the staging database.
        bo: VPN gateway in Osaka is down, I can't reach the staging database either
        cy: the Osaka VPN gateway is down!! cannot reach staging database
        di: We decided to move the offsite to 14 May.
    """, minutes=20))  # fmt: skip
    assert len({"1", "2", "3"} & set(picked(digest))) == 1
    assert "4" in picked(digest)


def test_no_one_author_takes_over():
    subjects = "billing search payroll backup login export audit mobile pricing hiring lease logo"
    loud = [
        f"loud: We decided to replace the {subject} vendor, the contract is signed."
        for subject in subjects.split()
    ]
    others = [
        "ana: The office is closed on Friday for electrical work.",
        "bo: I'll send the tax forms to the accountant by Tuesday.",
    ]
    digest = digest_of(chat("\n".join(loud[:7] + others + loud[7:]), minutes=30))
    assert {pick.quote.post.author for pick in digest.picks} > {"loud"}
