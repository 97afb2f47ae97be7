"""The JSON that a page receives. `.ci/web` generates the scripts' types from these declarations."""

from warlog.client.web.schema.entry import *
from warlog.client.web.schema.lobby import *
from warlog.client.web.schema.replay import *
from warlog.client.web.schema.report import *
from warlog.client.web.schema.screen import *
from warlog.client.web.schema.table import *
from warlog.client.web.schema.text import *
