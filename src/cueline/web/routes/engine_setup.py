"""Sets engines up. Settings name addresses and paths, so no token opens these routes."""

from fastapi import APIRouter, Depends, Request
from pydantic import BaseModel, Field

from cueline.services.engine_setup.editor import ConfiguredEngine, EngineForm
from cueline.services.engine_setup.nearby import FoundServer, look, ports_to_try
from cueline.services.engine_setup.workflows import WorkflowFile, WorkflowPreview, preview
from cueline.web.callers import is_own_user
from cueline.web.context import ThisWorkspace
from cueline.web.problems import Forbidden
from cueline.web.shapes import Body


def _require_own_user(request: Request) -> None:
    if not is_own_user(request):
        raise Forbidden(
            "Engines are set up only by the workspace's owner, on its own machine, at a server "
            "started without --host or --token. Otherwise, edit cueline.toml there."
        )


router = APIRouter(
    prefix="/api/engine-setup", tags=["engine setup"], dependencies=[Depends(_require_own_user)]
)


class TypedSettings(Body):
    settings: dict[str, str] = Field(default={}, description="As typed. Empty means the default.")
    workflows: dict[str, WorkflowFile] = Field(default={}, description="Files, by their setting.")


class NewEngine(TypedSettings):
    name: str
    type: str


class EngineChange(TypedSettings):
    enabled: bool | None = None


class DroppedWorkflow(Body):
    file: WorkflowFile
    setting: str | None = None
    capability: str | None = Field(default=None, pattern="^(image|video)$")


class ServersNearby(BaseModel):
    ports: list[int]
    found: list[FoundServer]


@router.get("/types")
def list_engine_types(workspace: ThisWorkspace) -> dict[str, EngineForm]:
    return workspace.engine_setup().forms()


@router.get("/engines")
def list_engine_settings(workspace: ThisWorkspace) -> dict[str, ConfiguredEngine]:
    return workspace.engine_setup().engines()


@router.post("/engines", status_code=204)
def add_engine(workspace: ThisWorkspace, body: NewEngine) -> None:
    workspace.engine_setup().add(body.name, body.type, body.settings, body.workflows)


@router.patch("/engines/{engine}", status_code=204)
def change_engine(workspace: ThisWorkspace, engine: str, body: EngineChange) -> None:
    workspace.engine_setup().change(engine, body.settings, body.workflows, enabled=body.enabled)


@router.delete("/engines/{engine}", status_code=204)
def remove_engine(workspace: ThisWorkspace, engine: str) -> None:
    workspace.engine_setup().remove(engine)


@router.post("/look")
def look_for_servers() -> ServersNearby:
    """Try the usual loopback ports, or those in `CUELINE_LOOK_PORTS`."""
    ports = ports_to_try()
    return ServersNearby(ports=ports, found=look(ports))


@router.post("/workflow")
def preview_workflow(body: DroppedWorkflow) -> WorkflowPreview:
    """Where a recipe's values would go in a ComfyUI workflow. Nothing is kept or run."""
    return preview(body.file, body.setting, body.capability)
