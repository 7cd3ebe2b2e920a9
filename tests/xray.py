"""A simple X-ray sequence, and DICOM files of it, made independently of the program's own phantom and writer."""

import numpy as np
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset


def markers_at(frame, side):
    middle = side / 2 + np.array([18 * np.sin(frame / 2), 12 * np.cos(frame / 2.3)])
    half = 35 * np.array([np.cos(0.5 + 0.05 * np.sin(frame)), np.sin(0.5 + 0.05 * np.sin(frame))])
    return middle - half, middle + half


def absorption(frame, side, markers=True, wire=True, dots=(), third=False):
    a, b = markers_at(frame, side)
    y, x = np.mgrid[:side, :side]
    axis = (b - a) / np.linalg.norm(b - a)
    across = (y - a[1]) * axis[0] - (x - a[0]) * axis[1]
    total = 0.15 * wire * np.exp(-(across**2) / 2)
    for point in (a, b, *dots, *[b + (b - a) / 2] * third):
        total += 0.6 * markers * np.exp(-((x - point[0]) ** 2 + (y - point[1]) ** 2) / 8)
    return total


def sequence(frames=16, side=256, white=3000, **parts):
    random = np.random.default_rng(1)
    beam = np.stack([np.exp(-absorption(frame, side, **parts)) for frame in range(frames)])
    return (random.poisson(1000 * beam) * (white / 1200)).astype(np.uint16)


def dicom(pixels, bits=12, photometric="MONOCHROME2", **attributes):
    image = Dataset()
    image.file_meta = FileMetaDataset()
    image.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    image.SOPClassUID = uid.XRayAngiographicImageStorage
    image.set_pixel_data(pixels, photometric, bits)
    usual = {"SpecificCharacterSet": "ISO_IR 100", "PatientName": "Tést^Phantom", "PatientID": "7", "Modality": "XA"}
    usual |= {"StudyInstanceUID": uid.generate_uid(), "SeriesInstanceUID": uid.generate_uid(), "FrameTime": 20}
    image.update(
        usual | {"ImagerPixelSpacing": [0.3, 0.3], "EstimatedRadiographicMagnificationFactor": 1.5} | attributes
    )
    return image
