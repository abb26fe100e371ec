"""The planner of each kind that needs no Qt."""

from mocaviewer.exports import footage, plots, samples, tables
from mocaviewer.exports.source import Planner

PLANNERS: dict[str, Planner] = {
    "cuts": tables.one_file(tables.write_copy),
    "recording": tables.one_file(tables.write_copy),
    "instances": tables.one_file(tables.write_instance_markers),
    "tidy": tables.one_file(samples.write_all_samples),
    "channels": tables.one_file(samples.write_channels),
    "frame-numbers": tables.one_file(tables.write_frame_numbers),
    "gaps": tables.one_file(tables.write_gap_list),
    "nao": tables.one_file(tables.write_nao_angles),
    "tiers": tables.one_file(tables.write_all_tiers),
    "plots": tables.one_file(plots.write_plots),
    "trajectories": tables.one_file(plots.write_trajectories),
    "clips": footage.plan_clips,
    "frames": footage.plan_frames,
}
