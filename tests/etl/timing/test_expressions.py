"""How times are written. The note's date is 2025-06-15."""

from datetime import date

import pytest

from tests.etl.timing.dated import redated

WRITTEN = {
    "2024-03-05": "2024-03-05 2024.3.5 2024/3/5 2024年3月5日 2024年03月05号 20240305 ２０２４－０３－０５"
    " 2024-3-5日 24年3月5日 二〇二四年三月五日 24-03-05 去年3月5日 2024-03-0514:30 2024年3月5 2024-03-05****医院",
    "2024-03": "2024年3月 2024.3 2024-03 2024年3月份 2024年3月中旬 去年三月 15个月前 1年3月前 一年零三个月前",
    "2009": "2009年 09年 16年前 十六年前 16年余前 16+年前 入院前16年 约16年前 2009年底",
    "1998-04": "98年4月",
    "2023": "前年 两年前 2年多前 2年以前",
    "2023-12": "1年半前 一年半前 1.5年前",
    "2024-12": "半年前 半年余前",
    "2025-03": "3月前 3个月前 三个多月前 3月余前 3+月前 入院前3月 今年3月 3個月前 2-3月前",
    "2025-05": "上月 1个半月前",
    "2025-05-31": "半月前 半个月前 十五天前",
    "2025-06-01": "2周前 两个星期前 6月1日 六月一日 于6.1 于06-01",
    "2025-06-05": "10天前 10余天前 十多天前 10日前",
    "2025-06-13": "前天 48小时前",
    "2025-06-14": "昨日 昨晚 1天前",
    "2024-11-20": "11月20日",
    "today": "今日 今晨 3小时前 半小时前 2025-06-15",
}


@pytest.mark.parametrize(("written", "day"), [(form, day) for day, forms in WRITTEN.items() for form in forms.split()])
def test_a_time_is_read(written, day):
    marked = f"现病史：患者{written}行[化疗 {day}]。"
    assert redated(marked) == marked


@pytest.mark.parametrize(
    "written",
    """
    2024-02-30 2024-13-01 2024年0月 2025-06-16 2026年 数月前 十几年前 多年前 999年前
    ****年**月**日 2024年前 3天后
    """.split(),
)
def test_an_impossible_future_or_vague_time_gives_no_date_and_ends_the_last(written):
    marked = f"2020-01-02行[胃镜 2020-01-02]，{written}行[化疗]。"
    assert redated(marked) == marked


@pytest.mark.parametrize(
    "number",
    """
    予2000.5mg 甲胎蛋白2010.3ng/ml 每日2000-2500ml 淋巴结3/12 大便3-4次 第3周期 1日3次 孕3月 血钾低于3.5予 腰4-5
    病理号20190304 5.6×10^9/L 与2019-03-04片比较 末次月经：2019-03-04 半月板 滴度1:2000 每3周 住院号120190304
    """.split(),
)
def test_other_numbers_leave_the_date_alone(number):
    marked = f"2020-01-02就诊，{number}，予[补液 2020-01-02]。"
    assert redated(marked) == marked


@pytest.mark.parametrize(
    "marked",
    [
        "2023年9月发现[肿块 2023-09]，10月8日行[切除术 2023-10-08]。",
        "2023年11月发现[肿块 2023-11]，1月8日行[切除术 2024-01-08]。",
        "2023年3月发现[肿块 2023-03]，5月行[切除术 2023-05]，同年9月行[放疗 2023-09]，次年[复发 2024]。",
        "2023-03-31出现[腹痛 2023-03-31]，次日行[胃镜 2023-04-01]。",
        "2023年3月出现[腹痛 2023-03]，次日行[胃镜]。",
        "2005年行[阑尾切除术 2005]。6月2日出现[腹痛 2025-06-02]。",
        "于2023-12-01、12-22、2024-01-12行[化疗 2023-12-01]，2月6日查[CT 2024-02-06]。",
    ],
)
def test_the_year_is_carried_on(marked):
    assert redated(marked) == marked


def test_without_a_date_for_the_note_only_whole_dates_count():
    marked = "3月前[腹痛]，6月1日查[CT]，2024-03-05行[切除术 2024-03-05]，4月2日行[化疗 2024-04-02]，今日[发热]。"
    assert redated(marked, noted=None) == marked


def test_a_day_soon_after_the_note_is_not_one_of_last_year():
    assert redated("7月1日行[化疗]") == "7月1日行[化疗]"


def test_months_are_counted_on_the_calendar():
    assert redated("1月前[腹痛]", noted=date(2025, 3, 31)) == "1月前[腹痛 2025-02]"
    assert redated("1月前[腹痛]", noted=date(2025, 1, 1)) == "1月前[腹痛 2024-12]"
