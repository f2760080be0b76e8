-- Shows the plan as a quickfix list, and keeps it up to date while it is the current list.
local diagnostics = require('fixwright.lsp.diagnostics')
local findings = require('fixwright.lsp.findings')
local requests = require('fixwright.lsp.requests')
local grouping = require('fixwright.commands.grouping')

---@class fixwright.PlanContext
---@field fixwright string The repository root.
---@field words string[]
---@field by 'phase'|'rule'

local M = {}

local types = { critical = 'E', high = 'E', medium = 'W', low = 'I', info = 'N' }

-- With more entries, filling the list or fetching all findings after each save causes a noticeable pause.
local max_entries = 5000
local refresh_delay_ms = 100

M.statuses = { 'open', 'stale', 'fixed', 'dismissed' }

---@param finding fixwright.Finding
---@param word string Text such as `cart.py:12`. A column may follow.
---@return boolean
local function is_at(finding, word)
  local place = word:match('^(.-:%d+)[:%d]*$')
  return place ~= nil and vim.endswith(('%s:%d'):format(finding.path, finding.range.start.line + 1), place)
end

---Each word must be the finding's status, severity, tool, rule, id or place, or a part of its path or title.
---@param words string[]
---@return fun(finding: fixwright.Finding): boolean
local function filter_of(words)
  local names_status = vim.iter(words):any(function(word)
    return vim.list_contains(M.statuses, word)
  end)
  return function(finding)
    for _, word in ipairs(words) do
      local matches = word == finding.status
      if not vim.list_contains(M.statuses, word) then
        matches = vim.list_contains({ finding.severity, finding.tool, finding.rule, finding.label, finding.id }, word)
          or is_at(finding, word)
          or not types[word] and (finding.path .. '\n' .. finding.title):find(word, 1, true) ~= nil
      end
      if not matches then
        return false
      end
    end
    return names_status or findings.is_pending(finding)
  end
end

---@param workspace fixwright.Workspace
---@param context fixwright.PlanContext
---@return fixwright.Row[] listed
---@return string title
local function select_findings(workspace, context)
  local rows = grouping[context.by](vim.tbl_filter(filter_of(context.words), workspace.findings))
  local listed = vim.list_slice(rows, 1, max_entries)
  local subcommand = context.by == 'rule' and 'rules' or 'plan'
  local title = vim.trim(('fixwright %s %s'):format(subcommand, table.concat(context.words, ' ')))
  if type(workspace.newSince) == 'string' then
    title = ('%s (new since %s)'):format(title, workspace.newSince)
  end
  if #listed < #rows then
    title = ('%s: the first %d of %d. Narrow it with :Fixwright %s WORD'):format(title, #listed, #rows, subcommand)
  end
  return listed, title
end

---@param finding fixwright.Finding
---@return { id: string, label: string, title: string }
local function reference(finding)
  return { id = finding.id, label = finding.label, title = finding.title }
end

---@param client vim.lsp.Client
---@param listed fixwright.Row[]
---@return vim.quickfix.entry[]
local function entries(client, listed)
  -- Entries name their buffer by number, which saves Neovim a search by name for each entry.
  local files = vim.defaulttable(function(uri)
    local buffer = vim.uri_to_bufnr(uri)
    local is_read, lines = pcall(vim.fn.readfile, vim.uri_to_fname(uri))
    return { buffer = buffer, lines = is_read and lines or {} }
  end)
  return vim.tbl_map(function(finding)
    if finding.heading then
      local members = vim.tbl_map(reference, finding.findings)
      return { text = finding.heading, valid = 0, user_data = { id = finding.id, members = members } }
    end
    local file, start = files[finding.uri], finding.range.start
    return {
      bufnr = file.buffer,
      lnum = start.line + 1,
      col = vim.str_byteindex(file.lines[start.line + 1] or '', client.offset_encoding, start.character, false) + 1,
      type = types[finding.severity],
      text = findings.describe(finding),
      user_data = reference(finding),
    }
  end, listed)
end

---@param client vim.lsp.Client
---@return { id: integer, context: fixwright.PlanContext }? list The current quickfix list, if it is this server's plan.
local function shown_list(client)
  local list = vim.fn.getqflist({ id = 0, context = 0 })
  return type(list.context) == 'table' and list.context.fixwright == client.root_dir and list or nil
end

---The id and the findings of the quickfix list that was filled last.
---@type { id?: integer, listed: fixwright.Row[] }
local latest = { listed = {} }

---@param client vim.lsp.Client
---@param words string[]
---@param by 'phase'|'rule'
function M.show(client, words, by)
  local workspace = findings.workspace(client)
  if not workspace then
    return vim.notify('fixwright is still reading the reports.')
  end
  local context = { fixwright = client.root_dir, words = words, by = by }
  local listed, title = select_findings(workspace, context)
  if #listed == 0 then
    local problem = workspace.problem
    if type(problem) == 'string' then
      return vim.notify(problem)
    end
    local no_report = #workspace.reports == 0 and require('fixwright.ui.advice').without_report(client)
    return vim.notify(no_report or #words > 0 and 'No finding matches.' or 'No finding is open.')
  end
  local list = { title = title, items = entries(client, listed), context = context }
  vim.fn.setqflist({}, shown_list(client) and 'r' or ' ', list)
  latest = { id = vim.fn.getqflist({ id = 0 }).id, listed = listed }
  vim.cmd('botright copen')
end

---Replaces the list's entries. The current entry and the cursor each stay on their finding, or move to the next finding
---that remains. Neovim itself would move them to the nearest entry in the same file, and so skip the entries of other
---files.
---@param client vim.lsp.Client
---@param id integer
---@param listed fixwright.Row[]
---@param title? string
local function replace(client, id, listed, title)
  if latest.id == id and vim.deep_equal(latest.listed, listed) then
    vim.fn.setqflist({}, 'a', { id = id, title = title })
    return
  end
  latest = { id = id, listed = listed }
  local rows = {}
  for row, finding in ipairs(listed) do
    rows[finding.id] = row
  end
  local function new_row(old_row)
    for row = old_row, vim.fn.getqflist({ id = id, size = 0 }).size do
      local entry = vim.fn.getqflist({ id = id, idx = row, items = 0 })
      local found = rows[vim.tbl_get(entry, 'items', 1, 'user_data', 'id')]
      if found then
        return found
      end
    end
    return math.max(#listed, 1)
  end

  local shown = vim.fn.getqflist({ id = 0, winid = 0 })
  local cursor = shown.id == id and shown.winid ~= 0 and new_row(vim.fn.line('.', shown.winid))
  local idx = new_row(vim.fn.getqflist({ id = id, idx = 0 }).idx)
  vim.fn.setqflist({}, 'r', { id = id, items = entries(client, listed), idx = idx, title = title })
  if cursor then
    vim.api.nvim_win_set_cursor(shown.winid, { cursor, 0 })
  end
end

---Updates the listed findings from the diagnostics, with no request: drops those that are gone and moves the rest.
---@param client vim.lsp.Client
---@return fixwright.Row[]
local function still_published(client)
  local listed = {}
  for _, finding in ipairs(latest.listed) do
    local published = not finding.heading and diagnostics.find(client, finding.id, finding.uri)
    if published then
      table.insert(listed, vim.tbl_extend('force', finding, { range = published.range }))
    elseif
      finding.heading or not findings.is_pending(finding --[[@as fixwright.Finding]])
    then
      table.insert(listed, finding)
    end
  end
  return listed
end

---@param client vim.lsp.Client
local function refresh_now(client)
  local list = shown_list(client)
  if not list or client:is_stopped() then
    return
  end
  local counts = require('fixwright.lsp.handlers').counts[client.id]
  if counts.open + counts.stale > max_entries and latest.id == list.id then
    return replace(client, list.id, still_published(client))
  end
  requests.send(client, 'fixwright/findings', function(result)
    local workspace = result and result.workspaces[1]
    if workspace and vim.deep_equal(shown_list(client), list) then
      replace(client, list.id, select_findings(workspace, list.context))
    end
  end)
end

---The ids of the clients that have a refresh scheduled.
---@type table<integer, true?>
local is_scheduled = {}

---Schedules a refresh. The refresh waits for Normal mode, so that it neither moves rows under a selection nor blocks
---typing.
---@param client vim.lsp.Client
function M.refresh(client)
  if is_scheduled[client.id] or not shown_list(client) then
    return
  end
  is_scheduled[client.id] = true
  vim.defer_fn(function()
    require('fixwright.ui.idle').run(function()
      is_scheduled[client.id] = nil
      refresh_now(client)
    end)
  end, refresh_delay_ms)
end

---A rule's heading stands for all findings of that rule.
---@param lines fixwright.Lines Lines of the quickfix window.
---@return { id: string, label: string, title: string }[]
function M.on_lines(lines)
  local found, seen = {}, {}
  for row = lines.first, lines.last do
    local data = vim.tbl_get(vim.fn.getqflist({ idx = row, items = 0 }), 'items', 1, 'user_data')
    for _, finding in ipairs(type(data) == 'table' and (data.members or { data }) or {}) do
      if finding.id and finding.label and not seen[finding.id] then
        seen[finding.id] = true
        table.insert(found, finding)
      end
    end
  end
  return found
end

return M
