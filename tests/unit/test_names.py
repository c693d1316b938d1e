import pytest

from dayone.onboarding.case.names import is_the_hires, same_name
from dayone.onboarding.hire import Hire


@pytest.mark.parametrize(
    ("name", "preferred", "signs", "does_not"),
    [
        (
            "Ada Lovelace",
            None,
            "ADA  lovelace|Lovelace, Ada|Lovelace Ada|Ada King Lovelace|Dr. Ada Lovelace",
            "x|Donald Duck|Ada|Lovelace|A. Lovelace|Ada L.|Ada Ada|not Ada Lovelace|...|Ada Loveless",
        ),
        ("Bjørn Åsheim", None, "bjorn asheim|Bjoern Aasheim|Bjørn Asheim", "Bjørn|Bjarne Åsheim"),
        ("Juergen Mueller", None, "Jürgen Müller", "Müller"),
        ("Anne Marie Hansen", "Marie", "Anne Hansen|Anne M. Hansen|Marie Hansen", "Anne Marie|Marie"),
        ("Robert Smith", "Bob", "Bob Smith|Smith, Bob|Robert Smith", "Bob|Bob Jones|Bob Bob"),
        ("Robert Smith", "Bob Smith", "Bob Smith", "Smith"),
        ('Robert "Bob" Smith Jr.', None, "Bob Smith|Robert Smith", "Smith Jr.|Bob Jr"),
        ("Dr. Sam Lee, Ph.D. (they/them)", None, "Sam Lee", "Dr. Lee|Sam them|Sam"),
        ("Mary-Jane O\u2019Brien she/her", None, "Mary Jane O'Brien|Maryjane OBrien", "Mary Jane"),
        ("J. Robert Oppenheimer", None, "Robert Oppenheimer", "Robert|J."),
        ("Wang Xiao Ming", "Xiao Ming", "Xiaoming Wang|Wang Xiao Ming", "Xiao Ming"),
        ("Wang Xiaoming", "David", "David Wang", "David"),
        ("李伟", None, "李伟|李 伟|Wei Li", "李|李薇|王伟"),
        ("山田 太郎", None, "山田太郎|太郎 山田", "山田"),
        ("Пётр Иванов", None, "петр иванов|Petr Ivanov", "Пётр"),
        ("مُحَمَّد علي", None, "محمد علي", "محمد"),
        ("प्रिया शर्मा", None, "शर्मा प्रिया", "प्रिया"),
        ("Sukarno", None, "sukarno", "S|Donald Sukarno"),
    ],
)
def test_what_counts_as_the_hires_own_name(name, preferred, signs, does_not):
    hire = Hire(name=name, preferred_name=preferred, email="a@example.com", start_date="2031-04-07")
    tried = [name, *signs.split("|"), *does_not.split("|")]
    assert [typed for typed in tried if is_the_hires(typed, hire)] == [name, *signs.split("|")]


def test_another_spelling_is_the_same_person_and_another_given_or_middle_name_is_not():
    for spelt in ("SEAN O'BRIEN", "Seán P. O'Brien", "O'Brien, Seán", "O'Brien, Sean P."):
        assert same_name("Seán O'Brien", spelt)
    assert not same_name("Seán O'Brien", "Siobhán O'Brien")
    assert not same_name("Nguyen Van An", "Nguyen Thi An")
