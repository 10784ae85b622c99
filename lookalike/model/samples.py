"""What a series may have besides its values: channels' names, a time axis, and annotations."""

from typing import Annotated, Any, Self

import numpy as np
from pydantic import AfterValidator, ConfigDict, Field, model_validator

from lookalike.model.arrays import Array
from lookalike.model.base import Document, Request
from lookalike.model.documents import ChannelNames, Metadata, check_text, dump_json
from lookalike.model.errors import LimitExceededError
from lookalike.model.limits import MAX_ANNOTATION_METADATA_BYTES, MAX_LABEL_CHARACTERS, MAX_RECORDING_SAMPLES
from lookalike.model.times import Rate, Time, Timestamps

Offset = Annotated[int, Field(ge=0, le=MAX_RECORDING_SAMPLES)]


def _small(metadata: dict[str, Any]) -> dict[str, Any]:
    if (size := len(dump_json(metadata))) > MAX_ANNOTATION_METADATA_BYTES:
        raise LimitExceededError(f"has {size} bytes; the limit for an annotation is {MAX_ANNOTATION_METADATA_BYTES}")
    return metadata


class Annotation(Document):
    """A labelled point, such as a beat, or a labelled span, such as a rhythm."""

    offset: int = 0
    length: int = 0
    """0 for a point."""
    label: str
    metadata: dict[str, Any] = {}


class NewAnnotation(Request):
    """It replaces one with the same offset, length and label."""

    model_config = ConfigDict(from_attributes=True)

    offset: Offset = 0
    """From the start of the series."""
    length: Offset = 0
    """0 for a point."""
    label: Annotated[str, Field(min_length=1, max_length=MAX_LABEL_CHARACTERS), AfterValidator(check_text)]
    metadata: Annotated[Metadata, AfterValidator(_small)] | None = None


class Samples(Request):
    values: Array
    """(length) or (length, channels)."""
    timestamps: Timestamps | None = None
    """One for each sample, in place of `start` and `rate`. They may repeat, but not go back."""
    annotations: list[NewAnnotation] = []

    @model_validator(mode="after")
    def _check_timestamps(self) -> Self:
        if self.timestamps is None:
            return self
        times = self.timestamps = self.timestamps.astype(np.float64, copy=False)
        if times.shape != self.values.shape[:1]:
            raise ValueError(f"timestamps has shape {times.shape}, for {len(self.values)} samples")
        if not np.isfinite(times).all():
            raise ValueError(f"timestamp {np.isfinite(times).argmin()} is missing or infinite")
        if (back := times[1:] < times[:-1]).any():
            raise ValueError(f"timestamp {back.argmax() + 1} is earlier than the one before it")
        return self


class DescribedSamples(Samples):
    metadata: Metadata | None = None
    channels: ChannelNames = []
    """Their names. By default the collection's, or else "0", "1" and so on."""
    rate: Rate | None = None
    """Samples a second."""
    start: Time | None = None
    """The time of the first sample: 0 by default, or a date, which is UTC unless it has an offset."""

    @model_validator(mode="after")
    def _one_time_axis(self) -> Self:
        if self.timestamps is not None and (self.rate or self.start is not None):
            raise ValueError("give timestamps, or start and rate, but not both")
        if self.start is not None and not self.rate:
            raise ValueError("start needs a rate")
        return self
