-- Fetches, caches and queries the server's list of findings.

---@class fixwright.Option
---@field letter string
---@field heading string
---@field usable boolean

---@class fixwright.Finding
---@field id string
---@field label string The finding's id if the report gave one, otherwise its rule.
---@field tool string
---@field rule string
---@field path string
---@field severity 'critical'|'high'|'medium'|'low'|'info'
---@field title string
---@field uri string
---@field range lsp.Range
---@field phase integer The phase is 0 if the finding is not in the plan.
---@field status 'open'|'fixed'|'stale'|'dismissed'
---@field options fixwright.Option[]
---@field commit string|vim.NIL|nil
---@field reason string|vim.NIL|nil
---@field shared? boolean Whether the dismissal is the team's, and not only the user's.

---@class fixwright.Workspace
---@field root string
---@field reports string[]
---@field problem string|vim.NIL|nil
---@field newSince string|vim.NIL|nil The revision whose findings are left out.
---@field findings fixwright.Finding[]

local requests = require('fixwright.lsp.requests')

local M = {}

---The cached lists by client id. Completion may need the list at every keystroke.
---@type table<integer, fixwright.Workspace?>
local cache = {}

---@param client_id integer
function M.forget(client_id)
  cache[client_id] = nil
end

---Returns the server's workspace; the plugin starts one server for each. Blocks until the server answers, because
---completion cannot be asynchronous.
---@param client vim.lsp.Client
---@return fixwright.Workspace?
function M.workspace(client)
  if not cache[client.id] then
    local result = requests.wait_for(client, 'fixwright/findings')
    cache[client.id] = result and result.workspaces[1]
  end
  return cache[client.id]
end

---@param client vim.lsp.Client
---@return fixwright.Finding[]
function M.list(client)
  local workspace = M.workspace(client)
  return workspace and workspace.findings or {}
end

---@param client vim.lsp.Client
---@param id string
---@return fixwright.Finding?
function M.find(client, id)
  return vim.iter(M.list(client)):find(function(finding)
    return finding.id == id
  end)
end

---@param finding fixwright.Finding
---@return boolean
function M.is_pending(finding)
  return finding.status == 'open' or finding.status == 'stale'
end

---@param finding fixwright.Finding
---@return fixwright.Option[]
function M.usable_options(finding)
  return vim.tbl_filter(function(option)
    return finding.status == 'open' and option.usable
  end, finding.options)
end

---Returns the phases that still have a fix to apply, in order.
---@param findings fixwright.Finding[]
---@return integer[]
function M.open_phases(findings)
  local seen = {}
  for _, finding in ipairs(findings) do
    if finding.phase > 0 and #M.usable_options(finding) > 0 then
      seen[finding.phase] = true
    end
  end
  local phases = vim.tbl_keys(seen)
  table.sort(phases)
  return phases
end

---@param findings { id: string }[]
---@return string[]
function M.ids(findings)
  return vim.tbl_map(function(finding)
    return finding.id
  end, findings)
end

---@param finding fixwright.Finding
---@return string line
function M.describe(finding)
  local text = ('%s · %s'):format(finding.label, finding.title)
  if finding.status == 'fixed' then
    local commit = finding.commit
    if type(commit) == 'string' then
      return ('Fixed in %s · %s'):format(commit:sub(1, 7), text)
    end
    return 'Fixed · ' .. text
  elseif finding.status == 'dismissed' then
    local has_reason = type(finding.reason) == 'string' and finding.reason ~= ''
    local audience = finding.shared and 'the team' or 'me'
    return ('Dismissed for %s%s · %s'):format(audience, has_reason and ': ' .. finding.reason or '', text)
  end
  local phase = finding.phase > 0 and ('Phase %d'):format(finding.phase) or 'Not planned'
  return ('%s · %s%s'):format(phase, text, finding.status == 'stale' and ' (stale)' or '')
end

return M
