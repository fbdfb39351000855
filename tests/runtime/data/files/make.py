"""Writes this folder's files as openpyxl, SciPy, NumPy and Octave save them. The tests do not run it."""

import gzip
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
from scipy.io import savemat

book = openpyxl.Workbook()
book.active.title = "Trials"
for row in [["Pilot study"], [], ["subject", "choice", "correct", "rt"]]:
    book.active.append(row)
for row in [["007", "left", True, 0.1], ["007", "süd", False, None], ["8", "right", True, 1e-7]]:
    book.active.append(row)
other = book.create_sheet("Other")
other.append(["x"])
other.append([5])
book.save("trials.xlsx")

savemat("vectors.mat", {"subject": "s01", "choice": [1, 2, np.nan], "rt": np.float32([0.1, 0.2, 0.3]), "key": [1, 2]})
main = {"choice": [1, 2, 1], "RT": [0.5, 0.6, 0.7], "reward": [0, 1, 1], "session": [4, 4, 4]}
savemat("workspace.mat", {"data": main, "practice": {"reward": [5, 6]}, "choice": 1, "rt": 0.7, "session": 4})

cube = np.arange(24).reshape(2, 3, 4)
np.save("cube.npy", cube.astype("<f4"))
np.save("cube_fortran.npy", np.asfortranarray(cube.astype(">i2")))
savemat("cube.mat", {"eeg": cube.astype(float), "rate": 256})

Path("windows-1252.csv").write_bytes("Größe,price\r\nsüd,€5\r\n".encode("cp1252"))
Path("unmarked-utf-16.txt").write_bytes("Größe\tprice\r\nsüd\t€5\r\n\r\n".encode("utf-16-le"))
Path("megabyte.gz").write_bytes(gzip.compress(b"0,1\n" * 250_000, mtime=0))

SCRIPT = """
data.choice = {'left'; 'süd'; ''}; data.correct = [true; false; true]; data.cost = [1 2; 3 4; 5 6];
save -v7 struct.mat data
trials = struct('choice', {'left', 'right'}, 'rt', {0.5, []});
save -v6 struct_array.mat trials
"""
subprocess.run(["octave", "--no-gui", "--eval", SCRIPT], check=True)
