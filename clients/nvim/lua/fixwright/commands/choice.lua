-- Works out which findings, and which of their fixes, a command applies to.
local diagnostics = require('fixwright.lsp.diagnostics')
local findings = require('fixwright.lsp.findings')

---@class fixwright.Lines
---@field first integer
---@field last integer

local M = {}

local why_no_fix = {
  open = 'has no fix. Edit the code, then use :Fixwright commit',
  stale = 'is stale: its fix no longer fits the code. Use :Fixwright scan, or :Fixwright base for an older report',
  fixed = 'is fixed already',
  dismissed = 'is dismissed. Use :Fixwright restore',
}

---@param message string
function M.refuse(message)
  vim.notify('fixwright: ' .. message, vim.log.levels.WARN)
end

---Calls `use` with the item that the user picks. A single item is used without asking.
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

---Returns the findings on the given lines of the current file, or of the plan in the quickfix window.
---@param client vim.lsp.Client
---@param lines fixwright.Lines
---@return fixwright.PublishedFinding[]
function M.on_lines(client, lines)
  if vim.fn.win_gettype() == 'quickfix' then
    return require('fixwright.commands.plan').on_lines(lines)
  end
  return diagnostics.on_lines(client, lines.first, lines.last)
end

---@param client vim.lsp.Client
---@param id? string The default is the finding at the cursor.
---@param use fun(id: string)
function M.finding(client, id, use)
  if id then
    return use(id)
  end
  local candidates = M.on_lines(client, { first = vim.fn.line('.'), last = vim.fn.line('.') })
  if #candidates == 0 then
    return M.refuse('there is no finding on this line.')
  end
  choose(candidates, 'Which finding?', function(published)
    return ('%s · %s'):format(published.label, published.title)
  end, function(published)
    use(published.id)
  end)
end

---@param client vim.lsp.Client
---@param id string
---@return fixwright.Finding? finding The result is nil, after a warning, if no finding has the id.
function M.find_or_warn(client, id)
  return findings.find(client, id) or M.refuse(('no finding has the id %s.'):format(id))
end

---Returns a finding's options from its code actions, which is much faster than fetching all findings.
---@param client vim.lsp.Client
---@param published fixwright.PublishedFinding
---@return fixwright.Option[]
local function offered_options(client, published)
  local params = { textDocument = { uri = published.uri }, range = published.range, context = { diagnostics = {} } }
  local answer = client:request_sync('textDocument/codeAction', params, 10000)
  local options = {}
  for _, action in ipairs(answer and answer.result or {}) do
    local argument = action.command.arguments[1]
    -- Of all the actions, only the options' fixes have `diagnostics`.
    if action.diagnostics and action.command.command == 'fixwright.apply' and argument.id == published.id then
      table.insert(options, { letter = argument.option, heading = action.title, usable = true })
    end
  end
  return options
end

---@param client vim.lsp.Client
---@param id string
---@param use fun(letter: string)
function M.option(client, id, use)
  local published = diagnostics.find(client, id)
  local options = published and offered_options(client, published) or {}
  local title = published and published.title or id
  if #options == 0 then
    local finding = M.find_or_warn(client, id)
    if not finding then
      return
    end
    options, title = findings.usable_options(finding), finding.title
    if #options == 0 then
      return M.refuse(('%s %s.'):format(finding.label, why_no_fix[finding.status]))
    end
  end
  choose(options, title, function(option)
    return option.heading
  end, function(option)
    use(option.letter)
  end)
end

return M
