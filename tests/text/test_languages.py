import pytest

from naql.core.document import Document
from naql.text.analysis import analyse
from naql.text.folding import fold
from naql.text.languages import CODES, language

SAMPLES = {
    "en": "The children of the village walk to school in the morning, and they come home before it is dark.",
    "de": "Die Kinder aus dem Dorf gehen am Morgen zur Schule, und sie kommen vor der Nacht nach Hause zurück.",
    "es": "Los niños del pueblo van a la escuela por la mañana y vuelven a sus casas antes de que caiga el sol.",
    "ur": "گاؤں کے بچے صبح کے وقت اسکول جاتے ہیں اور اندھیرا ہونے سے پہلے اپنے گھر واپس آ جاتے ہیں۔",
    "fa": "بچه‌های این روستا صبح زود به مدرسه می‌روند و پیش از تاریک شدن هوا به خانه خود برمی‌گردند.",
    "hi": "गाँव के बच्चे सुबह के समय स्कूल जाते हैं और अँधेरा होने से पहले अपने घर लौट आते हैं।",
    "bn": "গ্রামের ছেলেমেয়েরা সকালে স্কুলে যায় এবং অন্ধকার হওয়ার আগে তারা স্কুল থেকে তাদের বাড়িতে ফিরে আসে।",
}
OTHERS = {
    "fr": "Les enfants du village vont à l'école le matin, et ils rentrent chez eux avant que la nuit ne tombe.",
    "pt": "As crianças da aldeia vão para a escola de manhã e voltam para casa antes de escurecer, com os pais.",
    "ru": "Дети из деревни утром идут в школу и возвращаются домой до того, как на улице станет темно.",
    "ar": "يذهب أطفال القرية إلى المدرسة في الصباح الباكر ثم يعودون إلى بيوتهم قبل أن يحل الظلام على الطريق.",
    "zh": "村里的孩子们早上去学校，天黑以前就回到自己的家里。",
    "th": "เด็กๆในหมู่บ้านเดินไปโรงเรียนในตอนเช้าและกลับบ้านก่อนมืด",
}


@pytest.mark.parametrize(("code", "sample"), (SAMPLES | OTHERS).items())
def test_a_language_is_recognised(code, sample):
    assert analyse(Document("sample", sample)).language == code


def test_each_paragraph_has_its_own_language():
    assert analyse(Document("mixed", "\n\n".join(SAMPLES.values()))).sentence_languages == list(SAMPLES)


@pytest.mark.parametrize(
    ("code", "one", "other"),
    [
        ("en", "walking", "walks"),
        ("de", "Häuser", "Haus"),
        ("es", "escuelas", "escuela"),
        ("ur", "کتابوں", "کتابیں"),
        ("fa", "کتاب‌ها", "کتاب"),
        ("hi", "किताबों", "किताबें"),
        ("bn", "গ্রামের", "গ্রামগুলো"),
    ],
)
def test_forms_of_a_word_share_a_stem(code, one, other):
    assert language(code).stem(fold(one)) == language(code).stem(fold(other))


@pytest.mark.parametrize("code", CODES)
def test_a_sentence_has_both_stop_words_and_others(code):
    assert 0.15 < analyse(Document("sample", SAMPLES[code])).is_stop.mean() < 0.75


def test_persian_affixes_may_be_typed_with_a_joiner_a_space_or_neither():
    typed = [
        analyse(Document("fa", SAMPLES["fa"].replace("برمی‌", "می‌").replace("\u200c", gap)))
        for gap in ("\u200c", " ", "")
    ]
    assert typed[0].forms.tolist() == typed[1].forms.tolist() == typed[2].forms.tolist()


def test_urdu_typed_with_arabic_letters_is_still_urdu():
    assert analyse(Document("ur", SAMPLES["ur"].translate(str.maketrans("یکہ", "يكه")))).language == "ur"
