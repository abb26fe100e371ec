import hashlib
from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import correlate

import mocaviewer as mv
from mocaviewer.signals import frame_network
from mocaviewer.signals.resnet import Convolution
from tests.filmed_actions import film, path_of

safetensors = pytest.importorskip(
    "safetensors.numpy",
    reason="safetensors is missing, or needs the bcryptprimitives.dll that Wine 8 lacks",
    exc_type=ImportError,
)


def _layer(random, name, norm, outputs, inputs, size):
    weights = {f"{name}.weight": random.normal(0, 0.3, (outputs, inputs, size, size))}
    for kind in ("weight", "bias", "running_mean", "running_var"):
        weights[f"{norm}.{kind}"] = random.uniform(0.5, 1.5, outputs)
    return weights


def _narrow_network():
    """The layers of ResNet-18 with four channels each, as a file's content."""
    random = np.random.default_rng(0)
    weights = _layer(random, "conv1", "bn1", 4, 3, 7)
    for layer in (1, 2, 3, 4):
        for block in (f"layer{layer}.0", f"layer{layer}.1"):
            weights |= _layer(random, f"{block}.conv1", f"{block}.bn1", 4, 4, 3)
            weights |= _layer(random, f"{block}.conv2", f"{block}.bn2", 4, 4, 3)
        weights |= _layer(random, f"layer{layer}.0.downsample.0", f"layer{layer}.0.downsample.1", 4, 4, 1)
    return safetensors.save(weights)


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The one file of a folder that stands in for the hub."""
    file = tmp_path / "hub" / "timm" / "resnet18.a1_in1k" / "resolve" / "main" / "model.safetensors"
    file.parent.mkdir(parents=True)
    file.write_bytes(_narrow_network())
    monkeypatch.setenv("HF_ENDPOINT", (tmp_path / "hub").as_uri())
    checksums = dict.fromkeys(frame_network.RESNET.checksums, hashlib.sha256(file.read_bytes()).hexdigest())
    monkeypatch.setattr(frame_network, "RESNET", replace(frame_network.RESNET, checksums=checksums))
    return file


@pytest.mark.parametrize(("size", "stride"), [(7, 2), (3, 1), (3, 2), (1, 2)])
def test_a_convolution_is_scipys_then_normalised(size, stride):
    random = np.random.default_rng(size)
    weights = _layer(random, "c", "n", 2, 3, size)
    maps = random.normal(size=(9, 12, 3))
    found = Convolution(weights, "c", "n", stride)(maps)
    for k, kernel in enumerate(weights["c.weight"]):
        raw = sum(correlate(maps[..., c], kernel[c], mode="same") for c in range(3))[::stride, ::stride]
        standard = (raw - weights["n.running_mean"][k]) / np.sqrt(weights["n.running_var"][k] + 1e-5)
        assert found[..., k] == pytest.approx(standard * weights["n.weight"][k] + weights["n.bias"][k])


def test_the_network_is_fetched_run_twice_a_second_and_then_recalled(hub, tmp_path, monkeypatch):
    video = film(tmp_path / "a.mp4", path_of(["nod"]))
    with pytest.raises(mv.FileError, match="recognize --download"):
        frame_network.frame_embeddings(video, tmp_path / "models")
    frame_network.RESNET.download(tmp_path / "models")
    times, embeddings = frame_network.frame_embeddings(video, tmp_path / "models")
    assert times == pytest.approx([0, 0.5, 1, 1.5], abs=0.01)
    assert np.linalg.norm(embeddings, axis=1) == pytest.approx(1)
    monkeypatch.setattr(frame_network, "_network", None)
    assert np.array_equal(frame_network.frame_embeddings(video)[1], embeddings)


def test_a_wrong_or_missing_download_writes_nothing(hub, tmp_path):
    hub.write_bytes(b"another")
    with pytest.raises(mv.FileError, match="wrong checksum"):
        frame_network.RESNET.download(tmp_path / "models")
    hub.unlink()
    with pytest.raises(mv.FileError, match="could not be downloaded"):
        frame_network.RESNET.download(tmp_path / "models")
    assert not (tmp_path / "models").exists()


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(frame_network, "find_spec", lambda name: None)
    with pytest.raises(mv.InputError, match=r"mocaviewer\[frames\]"):
        frame_network.require_runtime()
