-- Which findings, and which of their fixes, a command is about.
local diagnostics = require('fixwright.lsp.diagnostics')
local findings = require('fixwright.lsp.findings')

---@class fixwright.Lines
---@field first integer
---@field last integer

local M = {}

local why_no_fix = {
  open = 'has no fix. Edit the code, then use :Fixwright commit',
  stale = 'is stale. Use :Fixwright scan, or :Fixwright base for an older report',
  fixed = 'is fixed already',
  dismissed = 'is dismissed. Use :Fixwright restore',
}

---@param message string
function M.refuse(message)
  vim.notify('fixwright: ' .. message, vim.log.levels.WARN)
end

---Asks only if there is a choice.
---@generic T
---@param items T[]
---@param prompt string
---@param format_item fun(item: T): string
---@param use fun(item: T)
local function choose(items, prompt, format_item, use)
  if #items == 1 then
    return use(items[1])
  end
  vim.ui.select(items, { prompt = prompt, format_item = format_item }, function(item)
    if item then
      use(item)
    end
  end)
end

---The findings on some lines of a file, or of the plan's window.
---@param client vim.lsp.Client
---@param lines fixwright.Lines
---@return fixwright.Mark[]
function M.on_lines(client, lines)
  if vim.fn.win_gettype() == 'quickfix' then
    return require('fixwright.commands.plan').on_lines(lines)
  end
  return diagnostics.on_lines(client, lines.first, lines.last)
end

---@param client vim.lsp.Client
---@param id? string Without one, the finding at the cursor.
---@param use fun(id: string)
function M.finding(client, id, use)
  if id then
    return use(id)
  end
  local marks = M.on_lines(client, { first = vim.fn.line('.'), last = vim.fn.line('.') })
  if #marks == 0 then
    return M.refuse('there is no finding on this line.')
  end
  choose(marks, 'Which finding?', function(mark)
    return ('%s · %s'):format(mark.label, mark.title)
  end, function(mark)
    use(mark.id)
  end)
end

---@param client vim.lsp.Client
---@param id string
---@return fixwright.Finding? finding If there is none, the user has been told.
function M.listed(client, id)
  return findings.find(client, id) or M.refuse(('no finding has the id %s.'):format(id))
end

---Code actions name a finding's fixes far sooner than the list of all findings does.
---@param client vim.lsp.Client
---@param mark fixwright.Mark
---@return fixwright.Option[]
local function offered_options(client, mark)
  local params = { textDocument = { uri = mark.uri }, range = mark.range, context = { diagnostics = {} } }
  local answer = client:request_sync('textDocument/codeAction', params, 10000)
  local options = {}
  for _, action in ipairs(answer and answer.result or {}) do
    local argument = action.command.arguments[1]
    -- Only a fix carries its diagnostic.
    if action.diagnostics and action.command.command == 'fixwright.apply' and argument.id == mark.id then
      table.insert(options, { letter = argument.option, heading = action.title, usable = true })
    end
  end
  return options
end

---@param client vim.lsp.Client
---@param id string
---@param use fun(letter: string)
function M.option(client, id, use)
  local mark = diagnostics.find(client, id)
  local options = mark and offered_options(client, mark) or {}
  local title = mark and mark.title
  if #options == 0 then
    local finding = M.listed(client, id)
    if not finding then
      return
    end
    options, title = findings.usable_options(finding), finding.title
    if #options == 0 then
      return M.refuse(('%s %s.'):format(finding.label or id, why_no_fix[finding.status]))
    end
  end
  choose(options, title, function(option)
    return option.heading
  end, function(option)
    use(option.letter)
  end)
end

return M
