-- Candidates for the arguments of :Fixwright.
local findings = require('fixwright.lsp.findings')

---@alias fixwright.Completer fun(client: vim.lsp.Client, before: string[], lead: string): string[]

local M = {}

---Completes the first argument with a field of the findings that pass a test.
---@param field 'id'|'rule'
---@param wanted fun(finding: fixwright.Finding): boolean
---@return fixwright.Completer
local function field_of(field, wanted)
  return function(client, before)
    if #before > 0 then
      return {}
    end
    local seen = {}
    for _, finding in ipairs(findings.list(client)) do
      if finding[field] ~= '' and wanted(finding) then
        seen[finding[field]] = true
      end
    end
    local values = vim.tbl_keys(seen)
    table.sort(values)
    return values
  end
end

---@param status string
---@return fixwright.Completer
local function ids_with(status)
  return field_of('id', function(finding)
    return finding.status == status
  end)
end

M.pending = field_of('id', findings.is_pending)
M.rules = field_of('rule', findings.is_pending)
M.dismissed = ids_with('dismissed')
M.any = field_of('id', function()
  return true
end)

---A fix that had no commit is only among the findings, and one whose finding a scan has dropped is only in the history.
---@type fixwright.Completer
function M.undoable(client, before, lead)
  local ids = ids_with('fixed')(client, before, lead)
  for _, fix in ipairs(#before == 0 and require('fixwright.commands.history').list(client) or {}) do
    if not fix.undone and not vim.list_contains(ids, fix.finding_id) then
      table.insert(ids, fix.finding_id)
    end
  end
  return ids
end

---@type fixwright.Completer
function M.new_since(client, before)
  return #before == 0 and { 'off', require('fixwright.commands.new_since').default_branch(client) } or {}
end

---@type fixwright.Completer
function M.filters(client, _, lead)
  return vim.list_extend(M.rules(client, {}, lead), require('fixwright.commands.plan').statuses)
end

---Completes a finding's id, and then the letters of its options.
---@type fixwright.Completer
function M.fix(client, before, lead)
  if #before ~= 1 then
    return M.pending(client, before, lead)
  end
  local finding = findings.find(client, before[1])
  return vim.tbl_map(function(option)
    return option.letter
  end, finding and findings.usable_options(finding) or {})
end

---@type fixwright.Completer
function M.phases(client, before)
  return #before == 0 and vim.tbl_map(tostring, findings.open_phases(findings.list(client))) or {}
end

---@type fixwright.Completer
function M.pull_request(_, before)
  return #before == 0 and { 'off' } or {}
end

---@type fixwright.Completer
function M.files(_, _, lead)
  return vim.fn.getcompletion(lead, 'file')
end

return M
