"""gpuprimes-mpi makes sense of what a launcher gives it."""

import json
import re

from harness import BUILD, MPI_PROGRAM, ONLY_POCL, ProcessTest, gpuprimes, mpirun

# A process without a launcher then starts no daemon, and uses no network.
ALONE = {"OMPI_MCA_ess_singleton_isolated": "1", "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl": "self"}


class Launchers(ProcessTest):
    def setUp(self) -> None:
        super().setUp()
        self.need(MPI_PROGRAM)
        self.need("mpirun")

    def test_tasks_that_mpi_has_not_joined_are_refused(self) -> None:
        alone = gpuprimes("count 100", MPI_PROGRAM)
        self.expect_refusal(self.execute(alone, SLURM_STEP_NUM_TASKS="4", **ALONE), 2, "--mpi=pmix")
        self.expect_answer(self.execute(alone, SLURM_STEP_NUM_TASKS="1", **ALONE), "25\n")
        self.expect_answer(self.execute(alone, SLURM_NTASKS="4", **ALONE), "25\n")  # As in a batch script.
        for ranks in (1, 2):
            self.expect_answer(self.execute(mpirun(ranks, "count 100"), SLURM_STEP_NUM_TASKS="4"), "25\n")

    def gpus_used(self, *allotments: str) -> list[list[int]]:
        """For each rank, which of the two GPUs that it sees. PoCL ignores the variable."""
        command = mpirun(len(allotments), "count 3e7 --algorithm test --device gpu --report run.json")
        choose = f"given=({' '.join(allotments)}); rank=${{OMPI_COMM_WORLD_RANK:-$PMI_RANK}}; "
        choose += 'CUDA_VISIBLE_DEVICES=${given[rank]} exec "$@"'
        start = command.index(MPI_PROGRAM)
        command[start:start] = ["bash", "-c", choose, "bash"]
        posing = {"OPENCL_LAYERS": BUILD / "libpose_layer.so", "POSE": "radeon", "POCL_DEVICES": "pthread pthread"}
        self.expect_answer(self.execute(command, **posing, **ONLY_POCL), "1857859\n")
        used: list[list[int]] = [[] for _ in allotments]
        for name in json.loads((self.folder / "run.json").read_text())["devices"]:
            rank = re.search(r"rank (\d)", name)
            used[int(rank[1]) if rank else 0] += map(int, re.findall(r"#(\d)", name))
        return [sorted(gpus) for gpus in used]

    def test_ranks_that_see_the_same_gpus_share_them_out(self) -> None:
        self.assertEqual(self.gpus_used("0,1", "0,1"), [[0], [1]])

    def test_a_rank_uses_all_the_gpus_that_are_its_own(self) -> None:
        self.assertEqual(self.gpus_used("0,1", "2,3", "0,1"), [[0], [0, 1], [1]])
