import json

from tiny_models import write_fixed_detector


def read_keypoints(path):
    return json.loads(path.read_text())


def test_every_frame_gets_a_pose_though_few_are_analysed(saccade, data, tmp_path):
    result = saccade.ask("pose", data / "pose/balance_arm_raise.mp4", "--keypoints", "k.json", "--annotate", "a.mp4")
    coco = read_keypoints(tmp_path / "k.json")
    assert (len(result["people"]), result["warnings"]) == (1, [])
    assert result["analysed_frames"] < result["frames"] / 3
    assert [a["image_id"] for a in coco["annotations"]] == [i["id"] for i in coco["images"]] == list(range(120))
    assert sum(not a["estimated"] for a in coco["annotations"]) < 40
    joints = coco["categories"][0]["keypoints"]
    for person in coco["annotations"]:
        height = dict(zip(joints, person["keypoints"][1::3], strict=True))
        assert height["nose"] < height["left_shoulder"] < height["left_hip"] < height["left_ankle"]
    assert saccade.ask("probe", "a.mp4")["frames"] == 120


def test_a_picture_has_poses_too(saccade, data, ffmpeg, tmp_path):
    picture = ffmpeg("-ss", 3, "-i", data / "pose/jump_and_walker_two_people.mp4", "-frames:v", 1, "two.png")
    assert len(saccade.ask("pose", picture, "--keypoints", "k.json")["people"]) == 2
    assert len(read_keypoints(tmp_path / "k.json")["annotations"]) == 2


def test_no_people_is_a_warning_and_a_valid_file(saccade, road, tmp_path):
    model = write_fixed_detector(tmp_path / "pose.onnx", "head: movenet", {"joints": [[[0, 0, 0]] * 17]})
    result = saccade.ask("pose", road, "--pose-model", model, "--keypoints", "k.json", "--report", "r.html")
    assert "no person" in result["warnings"][0]
    assert read_keypoints(tmp_path / "k.json")["annotations"] == []
