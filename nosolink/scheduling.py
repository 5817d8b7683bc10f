"""What a scheduler has granted this process."""

import sys


def gpus_are_withheld() -> bool:
    """Ray leaves every card in sight of a process that it has given none."""
    ray = sys.modules.get("ray")
    if ray is None or not hasattr(ray, "get_gpu_ids"):
        return False
    return bool(ray.is_initialized() and not ray.get_gpu_ids())
