"""mmdetection's side of `mmdet_parity.py` and of the benchmark. Runs in mmdetection's own environment:

    micromamba create -y -p PEER -c conda-forge python=3.11 'mmcv=2.2.0=cpu*' mmdet=3.3.0
    PEER/bin/python scripts/mmdet_peer.py checkpoint|detect|losses FOLDER

FOLDER holds the job, and receives the answer.
"""

import json
import resource
import sys
import time
from pathlib import Path
from typing import Any

import mmcv
import mmengine
import numpy as np
import torch

mmcv.__version__ = "2.1.0"  # mmdet 3.3 refuses 2.2.0 by its number, and runs on it


def build(folder: Path, trained: bool = True) -> Any:
    import mmdet
    from mmdet.apis import init_detector

    config = mmengine.Config.fromfile(Path(mmdet.__file__).parent / ".mim/configs/htc/htc_r50_fpn_1x_coco.py")
    config.model.backbone.init_cfg = None
    model = init_detector(config, None, device="cpu")
    if trained:
        model.load_state_dict(
            torch.load(folder / "htc.pth", weights_only=False)["state_dict"]
        )  # our own file
    return model


def checkpoint(folder: Path) -> dict[str, Any]:
    """Writes our tensors as mmengine does during training, with its log objects beside them."""
    sys.path.insert(0, str(Path(__file__).parents[1] / "backend"))
    from roomsmith.segment.mmdet_files import our_name

    model, ours = build(folder, trained=False), torch.load(folder / "ours.pt", weights_only=True)
    tensors = {name: ours[our_name(name)].contiguous() for name in model.state_dict()}
    for name in [name for name in tensors if name.endswith("shared_fcs.0.weight")]:
        tensors[name] = tensors[name].unflatten(1, (49, -1)).mT.flatten(1)
    hub = mmengine.MessageHub.get_current_instance()
    hub.update_scalar("train/loss", 1.0)
    content = {
        "meta": {"dataset_meta": model.dataset_meta},
        "state_dict": tensors,
        "message_hub": hub.state_dict(),
    }
    mmengine.runner.save_checkpoint(content, str(folder / "htc.pth"))
    return {}


def detect(folder: Path) -> dict[str, Any]:
    from mmdet.apis import inference_detector
    from pycocotools.mask import encode

    job, model = json.loads((folder / "job.json").read_bytes()), build(folder)
    model.cfg.test_dataloader.dataset.pipeline[1].scale = tuple(job["size"])
    images, seconds = [], []
    for path in job["images"]:
        start = time.perf_counter()
        found = inference_detector(model, path).pred_instances
        seconds.append(time.perf_counter() - start)
        codes = [encode(np.asfortranarray(mask.numpy().astype(np.uint8))) for mask in found.masks]
        names = [model.dataset_meta["classes"][label] for label in found.labels]
        masks = [{"size": code["size"], "counts": code["counts"].decode()} for code in codes]
        images.append(list(zip(names, found.scores.tolist(), found.bboxes.tolist(), masks, strict=True)))
    return {"images": images, "seconds": seconds}


def losses(folder: Path) -> dict[str, Any]:
    """Training steps on one batch. Where mmdetection would draw samples, it takes the first."""
    from mmdet.models.task_modules.samplers import RandomSampler
    from mmdet.structures import DetDataSample
    from mmdet.structures.mask import BitmapMasks
    from mmengine.structures import InstanceData, PixelData

    RandomSampler.random_choice = lambda _self, gallery, count: gallery[:count]
    job, model = json.loads((folder / "job.json").read_bytes()), build(folder)
    model.train()
    batch, inputs, examples = np.load(folder / "batch.npz"), [], []
    masks = iter(batch["masks"])
    for row, (width, height) in enumerate(batch["sizes"].astype(int).tolist()):
        real = batch["labels"][row] >= 0
        own = np.stack([next(masks)[:height, :width] for _ in range(real.sum())])
        semantic = batch["semantic"][row].repeat(8, axis=0).repeat(8, axis=1)[None, :height, :width]
        example = DetDataSample(metainfo={"img_shape": (height, width)})
        example.gt_instances = InstanceData(
            bboxes=torch.from_numpy(batch["boxes"][row][real]),
            labels=torch.from_numpy(batch["labels"][row][real]),
            masks=BitmapMasks(own, height, width),
        )
        example.gt_sem_seg = PixelData(sem_seg=torch.from_numpy(semantic))
        examples.append(example)
        inputs.append(torch.from_numpy(batch["images"][row, :, :height, :width]).flip(0))  # BGR
    data = model.data_preprocessor({"inputs": inputs, "data_samples": examples}, True)
    optimizer = torch.optim.SGD(model.parameters(), lr=0, momentum=0.9)
    seconds = []
    for _ in range(job["steps"]):
        start = time.perf_counter()
        total, terms = model.parse_losses(model(**data, mode="loss"))
        optimizer.zero_grad()
        total.backward()
        optimizer.step()
        seconds.append(time.perf_counter() - start)

    names = {
        "loss_rpn_cls": "proposal_class",
        "loss_rpn_bbox": "proposal_box",
        "loss_semantic_seg": "semantic",
    }
    for theirs, ours in (("cls", "class"), ("bbox", "box"), ("mask", "mask")):
        names |= {f"s{stage}.loss_{theirs}": f"{ours}{stage}" for stage in range(3)}
    return {"losses": {ours: terms[theirs].item() for theirs, ours in names.items()}, "seconds": seconds}


if __name__ == "__main__":
    task, place = sys.argv[1], Path(sys.argv[2])
    answer = {"checkpoint": checkpoint, "detect": detect, "losses": losses}[task](place)
    answer["peak_megabytes"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    answer["torch"] = f"torch {torch.__version__}, {torch.get_num_threads()} threads"
    (place / "answer.json").write_text(json.dumps(answer))
