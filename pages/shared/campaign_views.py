"""Adding recordings to a study, matching them to runs, and setting up their channels."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.examples import examples
from core.signals.importing import added, read_tracks
from core.signals.matching import run_names
from core.signals.recording import digest, with_campaign
from core.signals.simulated import Simulation
from core.signals.sources import Source, from_disk, from_uploads
from core.study import store
from core.study.campaign import Campaign
from core.study.study import Study
from core.wording import counted, figure, listed
from pages.shared.editors import editor
from pages.shared.frame import plain
from pages.shared.session import current, edit, own, stored
from pages.shared.widgets import bulleted


def _changed(study: Study, **changes: Any) -> Study:
    return with_campaign(study, study.campaign.but(**changes))


def correct_steady(run: str, span: tuple[float, float] | None) -> None:
    def change(study: Study) -> Study:
        if span and span[0] >= span[1]:
            raise InputError("The steady cut must end after it starts.")
        others = {name: each for name, each in study.campaign.steady.items() if name != run}
        return _changed(study, steady=others | ({run: span} if span else {}))

    edit(change)


def _sources() -> list[Source]:
    # The server's folders are the user's own only while nobody else can reach it.
    local = st.get_option("server.address") in ("127.0.0.1", "localhost", "::1")
    ways = ["Files or a zip", "A folder", *["A large folder, by its path"] * local]
    way = st.segmented_control(
        "Add recordings, named after their runs", ways, default=ways[0], required=True
    )
    if way not in ways[:2]:
        with (
            st.form("path", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            path = st.text_input("Folder on this computer").strip().strip('"')
            return (
                from_disk(Path(path).expanduser())
                if st.form_submit_button("Read it") and path
                else []
            )
    # A new key empties the uploader, which frees the files' memory.
    key = own(f"uploads {way} {st.session_state.get('imports', 0)}")
    many: Any = "directory" if way == "A folder" else True
    files = st.file_uploader(
        "CSV, Excel, LVM, TDMS, MATLAB, HDF5, WAV or Parquet", accept_multiple_files=many, key=key
    )
    if files and st.button(f"Add {counted(len(files), 'file')}", type="primary"):
        return from_uploads((file.name, file.getvalue()) for file in files)
    return []


def _add(study: Study, sources: list[Source]) -> None:
    bar = st.progress(0.0, "Reading the recordings…")
    sources = [source for source in sources if Path(source.name).name != study.cuts.file]
    runs = run_names(study.cuts).unique().tolist()
    tracks, problems = read_tracks(
        sources,
        study.campaign.folder,
        runs,
        lambda share: bar.progress(share, "Reading the recordings…"),
    )
    with st.spinner("Finding the steady cuts…"):
        store.change(
            st.session_state["study"], lambda now: with_campaign(now, added(now.campaign, tracks))
        )
    st.session_state[own("unread files")] = problems
    st.session_state["imports"] = st.session_state.get("imports", 0) + 1
    st.rerun()


def recordings() -> None:
    study = current()
    campaign = study.campaign
    if sources := _sources():
        _add(study, sources)
    bulleted(st.session_state.get(own("unread files"), []))
    if not campaign.tracks:
        st.caption("Use a file per run (run07.csv), a folder per run, or a folder per sensor.")
        return
    if not all(track.rate for track in campaign.tracks):
        rate = stored("rate", campaign.rate, lambda now, rate: _changed(now, rate=rate, steady={}))
        st.number_input(
            "Some files do not tell their sample rate. What is it, in Hz?",
            1e-6,
            value=None,
            format="%g",
            width=420,
            **rate,
        )
    runs = run_names(study.cuts).unique().tolist()
    missing = [run for run in runs if run not in campaign.by_run()]
    st.write(
        f"**{len(runs) - len(missing)} of {counted(len(runs), 'run')} have a recording.** "
        + plain(
            f"None for {listed(missing)}. " * bool(missing)
            + f"{listed(campaign.joined)} joined the table." * bool(campaign.joined)
        )
    )
    left, right = st.columns(2, gap="large")
    with left:
        _matching(campaign, runs)
    with right:
        _channels(campaign)
    if any(
        example.source == "simulation" and example.credit == study.credit
        for example in examples().values()
    ):
        st.download_button(
            "These simulated files, as a model of what to upload",
            Simulation().zipped,
            "simulated-campaign.zip",
            icon=":material/download:",
            on_click="ignore",
        )


def _editor(
    name: str,
    table: pd.DataFrame,
    apply: Callable[[Campaign, str, str, Any], Campaign],
    **options: Any,
) -> None:
    editor(
        f"{name} {len(table)}",
        table,
        lambda study, row, column, value: with_campaign(
            study, apply(study.campaign, row, column, value)
        ),
        height=min(35 * len(table) + 38, 390),
        **options,
    )


def _matching(campaign: Campaign, runs: list[str]) -> None:
    faults = {run: digest(campaign, tracks).faults for run, tracks in campaign.by_run().items()}
    files: dict[str, dict[str, Any]] = {}
    for track in campaign.tracks:
        row = files.setdefault(
            track.source, {"File": track.source, "Run": track.run, "Faults": "", "Remove": False}
        )
        if found := faults.get(track.run or "", {}).get(name := campaign.setup(track).name):
            row["Faults"] += f"{name} {found}. "

    def apply(now: Campaign, source: str, column: str, value: Any) -> Campaign:
        if column == "Remove":
            return now.but(tracks=[track for track in now.tracks if track.source != source])
        return now.but(tracks=[t.but(run=value) if t.source == source else t for t in now.tracks])

    config = {
        "Run": st.column_config.SelectboxColumn(
            options=runs, help="Double-click to correct the match."
        )
    }
    _editor(
        "matching",
        pd.DataFrame(files.values(), index=list(files)),
        apply,
        hide_index=True,
        disabled=["File", "Faults"],
        column_config=config,
    )


def _channels(campaign: Campaign) -> None:
    tracks = {track.name: track for track in campaign.tracks}
    rows = [
        campaign.setup(t).model_dump()
        | {"rate": f"{figure(rate, 6)} Hz" if (rate := t.rate or campaign.rate) else "unknown"}
        for t in tracks.values()
    ]

    def apply(now: Campaign, name: str, field: str, value: Any) -> Campaign:
        return now.but(
            setups=now.setups
            | {
                name: now.setup(tracks[name]).but(
                    **{field: value if field != "unit" else value or ""}
                )
            }
        )

    config = {
        "name": st.column_config.TextColumn(
            "Channel", required=True, help="Give two channels one name to treat them as the same."
        ),
        "unit": st.column_config.TextColumn(
            "Unit", help="A channel in N is a force, and is zeroed."
        ),
        "scale": st.column_config.NumberColumn(
            "Scale",
            required=True,
            help="Multiplies the samples. Make it negative to turn the sign.",
        ),
        "used": "Use",
        "rate": "Rate",
    }
    _editor(
        "channels",
        pd.DataFrame(rows, index=list(tracks)),
        apply,
        hide_index=True,
        disabled=["rate"],
        column_config=config,
    )
