"""A made-up wiki with namesakes, initials and dated articles."""

import pytest

from boun_ti import Index
from tests.index.wikis import Page, index_of, redirect
from tests.topics.valley import PAGES as VALLEY

PAGES = [
    *VALLEY,
    Page("Harbour Town F.C.", "Harbour Town Football Club is a football club. Its striker scored the goal in the cup."),
    Page("Chlorofluorocarbon", "A chlorofluorocarbon is a gas that harms ozone. It cooled each refrigerator."),
    Page("Valley Heritage Office", "The Valley Heritage Office (VHO) protects each listed building and monument."),
    Page("Ysolde Marrowgate", "Ysolde Marrowgate (born 1980) is a singer. Marrowgate sang a ballad at the concert."),
    Page("Storm Idris (2011)", "Storm Idris was a storm in 2011. Its wind felled trees, and Idris cut the power."),
    Page("Storm Idris (2031)", "Storm Idris was a storm in 2031. Its wind felled trees, and Idris cut the power."),
    *(
        Page(f"{year} Valley Cup Final", f"The {year} Valley Cup Final was a football match.")
        for year in (1936, 2011, 2012)
    ),
    Page("C", "C is the third letter."),
    Page("C++", "C++ is a programming language, with a compiler and a template for each class."),
    Page("C Sharp (programming language)", "C# is a programming language, with a compiler and a runtime."),
    Page("Cat", "A cat is a small animal that purrs. The cat hunts mice."),
    Page("The Who", "The Who are a rock band. Fans of The Who heard the concert on their tour."),
    Page("World Health Organization", "The World Health Organization (WHO) fights disease. It reports each outbreak."),
    redirect("Grippe outbreak", "Influenza"),
]


@pytest.fixture(scope="session")
def wiki(tmp_path_factory):
    return Index(index_of(PAGES, tmp_path_factory.mktemp("linking") / "wiki", shard_size=len(PAGES)))
